"""From the distinct values of the basket columns to baskets."""

from typing import NamedTuple

import numpy as np
import polars as pl

from basketry.baskets.packing import renumbering
from basketry.reading.cleaning.dates import days
from basketry.reading.cleaning.numbers import UNKNOWN
from basketry.runtime.arrays import NONE, Codes, Mask

_SPACES = " \t\r\n\u200b\ufeff"
_TOTAL = r"(?i)(^|\s)(sub-?)?totals?:?$|^sum:?$|^\(?\d+ rows?( affected)?\)?$|^[-=:+`]{3,}$"


class Keys(NamedTuple):
    ids: pl.DataFrame
    #: The basket of each distinct value, or ``NONE``. None if each is a basket of its own.
    recode: Codes | None
    #: The distinct values that are a repeated header, a rule or a total, and no basket's id.
    furniture: Mask | None = None


def identify(values: pl.DataFrame, by_people: bool, by_day: bool) -> Keys:
    """Ids that differ only in how they are typed are one basket, and a blank id is none."""
    columns, changed, furniture = [], by_day, None
    for column in values:
        if column.dtype.is_float():
            column = column.fill_nan(None)
        elif column.dtype == pl.String and by_people:
            tidied = _tidied(column)
            changed, column = changed or not tidied.equals(column), tidied
        columns.append(column)
    if by_people and (first := columns[0]).dtype == pl.String:
        others = first == first.name
        # Totals end with a grand one and rules start under the header, so the ends tell enough.
        if pl.concat([first.head(2), first.tail(3)]).str.contains(_TOTAL).any():
            others |= first.str.contains(_TOTAL)
        furniture = others.fill_null(False).to_numpy() if others.any() else None
    if by_day:
        columns[-1] = days(columns[-1])
    ids = pl.DataFrame(columns)
    if not changed and furniture is None and not any(column.has_nulls() for column in columns):
        return Keys(ids, None)
    valid = np.logical_and.reduce([column.is_not_null().to_numpy() for column in columns])
    if furniture is not None:
        valid &= ~furniture
    numbered = pl.DataFrame({str(at): column for at, column in enumerate(columns)}).with_row_index()
    firsts = (
        numbered.select(pl.col("index").min().over(numbered.columns[1:])).to_series().to_numpy()
    )
    kept = valid & (firsts == np.arange(len(ids)))
    recode = np.where(valid, renumbering(kept)[firsts], NONE).astype(np.uint32)
    return Keys(ids.filter(kept), recode, furniture)


def _tidied(ids: pl.Series) -> pl.Series:
    if not ids.str.len_bytes().equals(ids.str.len_chars()):
        ids = ids.str.normalize("NFKC")
    ids = ids.str.strip_chars(_SPACES)
    if ids.str.ends_with(".0").any():  # From a program that held them as floats.
        ids = ids.str.replace(r"^(\d+)\.0$", "$1")
    short = ids.filter(ids.str.len_bytes() <= 4)
    missing = short.filter(short.str.to_lowercase().is_in(UNKNOWN))
    # Among ids with digits, a word such as NULL is none. Among words, NA may be a region.
    if (missing != "").any() and 2 * ids.str.contains(r"\d").sum() < len(ids) - len(missing):
        missing = missing.filter(missing == "")
    return ids.set(ids.is_in(missing.implode()).fill_null(False), None) if len(missing) else ids
