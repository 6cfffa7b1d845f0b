"""Replace the baskets and items of every batch by numbers, before any of them is cleaned."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from basketry.baskets.packing import NOTHING, Runs
from basketry.reading.layouts.batch import Batch
from basketry.reading.numbering import HashCollision, Numbering
from basketry.reading.table import stage
from basketry.runtime.arrays import Codes, Counts, Mask
from basketry.runtime.parallel import in_parallel

#: Yields the given function's result for each batch, in order. It may run it on other threads.
Entries = Callable[[Callable[[Batch], Any]], Iterator[Any]]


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


def code(entries: Entries) -> Coded:
    for seed in itertools.count():
        try:
            return _code(entries, Numbering(seed), Numbering(seed))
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
    for batch, hashes in entries(prepare):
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
    return Coded(pieces, items.values(), baskets.values() if keyed else None, rows, nulls)


def _runs(keys: pl.DataFrame) -> tuple[pl.DataFrame, Codes]:
    """The key of each run of equal keys, and its length, unless runs are too short to help."""
    if len(keys) < 2 or _changes(keys.head(512)).mean() > 0.8:
        return keys, NOTHING
    ends = np.flatnonzero(_changes(keys))
    edges = np.empty(len(ends) + 2, np.uint32)
    edges[0], edges[-1] = 0, len(keys)
    np.add(ends, 1, out=edges[1:-1], casting="unsafe")
    starts = pl.Series(edges[:-1])
    return pl.DataFrame([column.gather(starts) for column in keys]), edges[1:] - edges[:-1]


def _changes(keys: pl.DataFrame) -> Mask:
    changed = []
    for column in keys:
        if column.dtype.is_integer() and column.n_chunks() == 1 and not column.has_nulls():
            values = column.to_numpy()
            changed.append(values[1:] != values[:-1])
        else:
            changed.append(column.slice(1).ne_missing(column.head(-1)).to_numpy())
    return changed[0] if len(changed) == 1 else np.logical_or.reduce(changed)
