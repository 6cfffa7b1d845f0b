"""From the distinct values of the basket columns to baskets."""

from typing import NamedTuple

import numpy as np
import polars as pl

from basketry.baskets.packing import renumbering
from basketry.reading.cleaning.dates import days
from basketry.runtime.arrays import NONE, Codes, Mask

_SPACES = " \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff"
_TOTAL = r"(?i)^((grand|sub)[ -]?)?totals?:?$|^sum:?$|^\(?\d+ rows?( affected)?\)?$"


class Keys(NamedTuple):
    ids: pl.DataFrame
    #: The basket of each distinct value, or ``NONE``. None if each is a basket of its own.
    recode: Codes | None
    #: The distinct values that are a repeated header or a row of totals, and no basket's id.
    furniture: Mask | None = None


def identify(values: pl.DataFrame, by_people: bool, by_day: bool) -> Keys:
    """Ids that differ only in the spaces around them are one basket, and a blank id is none."""
    columns, changed, furniture = [], by_day, None
    for column in values:
        if column.dtype.is_float():
            column = column.fill_nan(None)
        elif column.dtype == pl.String and by_people:
            trimmed = column.str.strip_chars(_SPACES)
            changed |= not trimmed.equals(column)
            column = trimmed.replace("", None) if (trimmed == "").any() else trimmed
        columns.append(column)
    if by_people and (first := columns[0]).dtype == pl.String:
        # Totals stand at the end, so only the last ids are searched for them.
        last = first.tail(3)
        if (
            others := (first == first.name)
            | first.is_in(last.filter(last.str.contains(_TOTAL)).implode())
        ).any():
            furniture = others.fill_null(False).to_numpy()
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
