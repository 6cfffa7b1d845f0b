"""A column per item: true or false, yes or no, a mark, or a quantity."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from basketry.errors import option
from basketry.reading.cleaning import numbers
from basketry.reading.cleaning.flags import FALSE, TRUE
from basketry.reading.layouts.batch import Batch
from basketry.reading.plan import Plan
from basketry.reading.table import Table, as_labels


def batches(table: Table, plan: Plan) -> Iterator[Batch]:
    names = plan.item_columns
    labels = pl.Series("item", names, pl.Enum(names))
    for frame in table.batches(names):
        # 1 is bought, 0 is not, and -1 is blank.
        marks = np.empty(frame.shape, np.int8, order="F")
        text = [at for at, kind in enumerate(frame.dtypes) if not _is_plain(kind)]
        for at, column in enumerate(frame):
            if _is_plain(column.dtype):
                marks[:, at] = _marks(column)
        if text:
            marks[:, text] = _text_marks(frame[:, text])
        held = marks > 0
        items = labels.gather(np.flatnonzero(held) % len(names))
        yield Batch(items.to_frame(), held.sum(1, np.uint32), named=(marks >= 0).any(1))


def _is_plain(kind: pl.DataType) -> bool:
    return kind.is_numeric() or kind == pl.Boolean


def _marks(column: pl.Series) -> np.ndarray:
    if column.dtype.is_float():
        column = column.fill_nan(None)
    held = column if column.dtype == pl.Boolean else column > 0
    return held.cast(pl.Int8).fill_null(-1).to_numpy()


def _text_marks(frame: pl.DataFrame) -> np.ndarray:
    """All columns at once, since they share a few spellings."""
    cells = pl.concat([as_labels(column).cast(pl.String) for column in frame])
    distinct = cells.drop_nulls().unique(maintain_order=True)
    words = distinct.str.strip_chars().str.to_lowercase()
    as_numbers = words.replace([*TRUE, *FALSE], ["1"] * len(TRUE) + ["0"] * len(FALSE))
    odd = ~as_numbers.str.contains(r"\d") & ~as_numbers.is_in(numbers.UNKNOWN)
    name = frame.columns[0]
    if odd.any():
        name = frame.columns[(cells == distinct.filter(odd)[0]).arg_true()[0] // len(frame)]
    advice = (
        "A column per item holds true or false, yes or no, or quantities. Name a column of ids "
        f"with {option('basket')}, set others aside with {option('keep')}, or choose another "
        f"{option('layout')}."
    )
    marks = _marks(numbers.parse(as_numbers.alias(name), None, ".", advice))
    marks = np.where(words.is_in(["?", "-"]), 0, marks).astype(np.int8)
    codes = cells.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32).fill_null(len(distinct))
    return np.append(marks, np.int8(-1))[codes.to_numpy()].reshape(frame.width, -1).T
