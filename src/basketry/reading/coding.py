"""Replace the baskets and items of every batch by numbers, before any of them is cleaned."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from basketry.baskets.packing import NOTHING, Runs
from basketry.reading.layouts.batch import Batch, Entries
from basketry.reading.numbering import HashCollision, Numbering, is_narrow_integer
from basketry.reading.table import stage
from basketry.runtime.arrays import Codes, Counts, Mask
from basketry.runtime.parallel import in_parallel


class Piece(NamedTuple):
    runs: Runs
    #: Whether each row is one entry, as order lines are. If not, each row is one run.
    lines: bool
    named: Mask | None
    bought: Mask | None

    def basket_of_each_row(self) -> Codes:
        return self.runs.basket_of_each_item() if self.lines else self.runs.baskets


@dataclass
class Coded:
    pieces: list[Piece]
    #: What each item number stands for.
    items: pl.DataFrame
    #: What each basket number stands for, or None if baskets are numbered by row.
    keys: pl.DataFrame | None
    rows: int
    null_items: bool
    #: Whether lines have been taken from their baskets, so that some baskets may have none.
    thinned: bool = False


def code(entries: Callable[[], Entries]) -> Coded:
    for seed in itertools.count():
        try:
            return _code(entries(), Numbering(seed), Numbering(seed))
        except HashCollision:
            if seed == 3:
                raise
    raise AssertionError


def _code(entries: Entries, baskets: Numbering, items: Numbering) -> Coded:
    def prepare(batch: Batch) -> tuple[Batch, Counts | None]:
        return batch, items.hashes(batch.items)

    def number_baskets(batch: Batch) -> tuple[Codes, Codes]:
        if batch.keys is None:
            assert batch.lengths is not None
            return np.arange(rows, rows + len(batch.lengths), dtype=np.uint32), batch.lengths
        keys, lengths = _runs(batch.keys) if batch.lengths is None else (batch.keys, batch.lengths)
        return baskets.number(keys), lengths

    pieces, rows, keyed, nulls = [], 0, False, False
    for batch, hashes in entries.map(prepare):
        both: list[Callable[[], Any]] = [
            lambda: items.number(batch.items, hashes),  # noqa: B023
            lambda: number_baskets(batch),  # noqa: B023
        ]
        # Where more batches follow, the other threads are busy reading them.
        large = not pieces and batch.items.height > 1 << 17
        codes, runs = (
            in_parallel(lambda job: job(), both, stage.get()) if large else [job() for job in both]
        )
        pieces.append(Piece(Runs(*runs, codes), batch.lengths is None, batch.named, batch.bought))
        rows += len(batch.items if batch.lengths is None else batch.lengths)
        keyed, nulls = batch.keys is not None, nulls or batch.items.to_series().has_nulls()
    keys = entries.decode(baskets.values()) if keyed else None
    return Coded(pieces, entries.decode(items.values()), keys, rows, nulls)


def _runs(keys: pl.DataFrame) -> tuple[pl.DataFrame, Codes]:
    """The key of each run of equal keys, and its length, unless runs are too short to help."""
    columns = [column.to_numpy() if _is_array(column) else column for column in keys.get_columns()]
    if len(keys) < 2 or np.count_nonzero(_starts([column[:500] for column in columns])) > 400:
        return keys, NOTHING
    edges = np.flatnonzero(_starts(columns))
    heads = [
        pl.Series(name, column[edges[:-1]])
        for name, column in zip(keys.columns, columns, strict=True)
    ]
    return pl.DataFrame(heads), (edges[1:] - edges[:-1]).astype(np.uint32)


def _is_array(column: pl.Series) -> bool:
    return is_narrow_integer(column.dtype) and not column.has_nulls()


def _starts(columns: list[Any]) -> Mask:
    """Whether a run starts at each row, and one more for the end."""
    starts = np.empty(len(columns[0]) + 1, bool)
    starts[0] = starts[-1] = True
    for at, column in enumerate(columns):
        out = None if at else starts[1:-1]
        if isinstance(column, np.ndarray):
            changed = np.not_equal(column[1:], column[:-1], out=out)
        else:
            changed = column[1:].ne_missing(column[:-1]).to_numpy()
        if changed is not out:
            starts[1:-1] = changed | starts[1:-1] if at else changed
    return starts
