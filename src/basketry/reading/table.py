"""What every source is opened as: named columns that can be read in batches, more than once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from basketry.baskets.audit import Note
from basketry.options.reading import Layout
from basketry.runtime import progress
from basketry.runtime.arrays import Codes

T = TypeVar("T")

STAGE = "Reading"
SAMPLE_ROWS = 500
BATCH_CELLS = 1 << 23


class Cells(NamedTuple):
    """The cells of rows that vary in length, laid end to end."""

    lengths: Codes
    values: pl.Series


@dataclass(kw_only=True, eq=False)
class Table:
    #: The first rows, from which the layout is recognised.
    sample: pl.DataFrame
    #: What to call the source in a message.
    name: str = "the data"
    #: Whether people typed it, as with text files and workbooks. Its columns then hold text.
    by_people: bool = False
    #: Whether the source names its columns.
    has_header: bool = True
    #: The layout that the format has, unless the options give another.
    layout: Layout | None = None
    #: The layout to take if none is recognised.
    otherwise: Layout | None = None
    #: The integers that columns are named by, where they are.
    integer_names: bool = False
    #: The decimal mark that the format suggests, for numbers that could have either.
    decimal: str | None = None
    paths: tuple[Path, ...] = ()
    notes: list[Note] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return self.sample.columns

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """These columns, some rows at a time. Every call yields the same rows."""
        raise NotImplementedError

    def map(self, columns: Sequence[str], work: Callable[[pl.DataFrame], T]) -> Iterator[T]:
        """``work`` on each batch, in order. A source may run it on other threads."""
        return map(work, self.batches(columns))

    def cells(self, columns: Sequence[str]) -> Iterator[Cells]:
        """The cells of these columns, row by row. Missing ones may be left out."""
        for batch in self.batches(columns):
            if len(set(batch.dtypes)) > 1:
                batch = batch.select(comparable(batch))
            yield cells_of(batch.select(pl.concat_list(pl.all()).list.drop_nulls()).to_series())

    def settle(self, columns: Sequence[str]) -> "Table":
        """A table that gives the same rows each time, with at least these columns."""
        return self

    def column(self, name: str) -> pl.Series:
        parts = [batch.to_series() for batch in self.batches([name])]
        return pl.concat(parts) if parts else self.sample[name].clear()


@dataclass(kw_only=True, eq=False)
class FrameTable(Table):
    frame: pl.DataFrame

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return sliced(pl.DataFrame([self.frame.get_column(name) for name in columns]))


def in_memory(frame: pl.DataFrame, **traits: object) -> FrameTable:
    return FrameTable(frame=frame, sample=frame.head(SAMPLE_ROWS), **traits)  # type: ignore[arg-type]


def sliced(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    rows = max(2 * BATCH_CELLS // max(frame.width, 2), 1)
    for start in range(0, frame.height, rows):
        progress.report(STAGE, start / frame.height)
        yield frame if rows >= frame.height else frame.slice(start, rows)


def cells_of(lists: pl.Series) -> Cells:
    lengths = lists.list.len().fill_null(0).to_numpy().astype(np.uint32)
    return Cells(lengths, lists.explode(empty_as_null=False, keep_nulls=False))


def comparable(frame: pl.DataFrame) -> list[pl.Series]:
    """The columns in one type: numbers if all of them are, or else text."""
    if all(kind.is_numeric() or kind == pl.Null for kind in frame.dtypes):
        kind = pl.Float64 if any(kind.is_float() for kind in frame.dtypes) else pl.Int64
        return [column.cast(kind) for column in frame]
    return [as_labels(column).cast(pl.String) for column in frame]


def as_labels(values: pl.Series) -> pl.Series:
    """Integers or text. Whole floats are integers that a missing value has forced into floats."""
    if values.dtype.is_float():
        values = values.fill_nan(None)
        whole = values.cast(pl.Int64, strict=False)
        if whole.null_count() == values.null_count() and (whole == values).all():
            return whole
    return values if values.dtype.is_integer() else values.cast(pl.String)


def unnamed(count: int) -> list[str]:
    return [f"column_{number}" for number in range(1, count + 1)]
