"""One Spark job of a search. Its pieces wait on the executors until the driver wants them."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as sql

from basketry.miners import search
from basketry.planning.run import most_rows
from basketry.runtime.pieces import Columns, Overflow
from basketry.sets.tree import DTYPES
from basketry.spark import jobs, wire
from basketry.spark.routing import Router, changed_rows

#: The nodes in one cell, and in one answer to the driver, which Spark limits to 1 GB by default.
CELL_NODES, FETCH_NODES = 1 << 20, 1 << 23

#: ``piece`` is a stripe's n-th piece, in one cell or more. A last row, of no data, ends the
#: stripe, with ``nodes`` above 0 if there were too many. ``early`` cells come with the listing.
_CELLS = types.StructType(
    [
        *(types.StructField(name, types.LongType()) for name in ("key", "piece", "nodes")),
        types.StructField("early", types.BooleanType()),
        types.StructField("data", types.BinaryType()),
    ]
)
_END = -1
_STRIPE_SHIFT = 32


class Round:
    """Each group searches its stripes in order, and starts no other once past its ``budget``.

    If the result is wanted ``whole``, the request's limit is on a stripe, and not on a piece.
    """

    def __init__(self, parcels: DataFrame, router: Router, budget: int, whole: bool) -> None:
        task = partial(_search, router, budget, FETCH_NODES // router.n_groups, whole)
        self._kept = jobs.Kept(jobs.on_executors(parcels, task, _CELLS))
        early = sql.when(sql.col("early"), sql.col("data")).alias("data")
        listed = jobs.collect(self._kept.frame.select("key", "piece", "nodes", early), search.STAGE)
        self._cells = listed.sort("key")
        self._keys = self._cells["key"].to_numpy()
        self._fetched: dict[int, bytes] = {}
        self._dtypes = DTYPES + ((np.uint32,) if router.request.listing == "imperfect" else ())
        self.nodes = int(listed["nodes"].sum())
        #: The stripes that were searched.
        self.finished = self._keys[self._cells["piece"].to_numpy() == _END] >> _STRIPE_SHIFT

    def pieces(self, stripe: int) -> Iterator[Columns]:
        first, last = np.searchsorted(self._keys >> _STRIPE_SHIFT, [stripe, stripe + 1])
        rows = enumerate(self._cells[int(first) : int(last)].iter_rows(named=True), int(first))
        for piece, cells in itertools.groupby(rows, lambda row: row[1]["piece"]):
            if piece != _END:
                parts = [self._columns(cell["data"] or self._fetch(at)) for at, cell in cells]
                yield tuple(np.concatenate(column) for column in zip(*parts, strict=True))
            elif nodes := next(cells)[1]["nodes"]:
                raise Overflow(nodes)

    def _fetch(self, at: int) -> bytes:
        """A cell that is still on the executors, fetched along with those that follow it."""
        key = int(self._keys[at])
        if key not in self._fetched:
            waiting = self._cells[at:].filter(pl.col("data").is_null(), pl.col("piece") != _END)
            wanted = waiting.filter(pl.col("nodes").cum_sum() - pl.col("nodes") < FETCH_NODES)
            chosen = sql.col("key").between(key, wanted["key"][-1]) & ~sql.col("early")
            found = jobs.collect(self._kept.frame.where(chosen), "Fetching sets").sort("key")
            if not found.select("key", "piece", "nodes").equals(wanted.drop("data")):
                raise changed_rows()
            self._fetched = dict(found.select("key", "data").iter_rows())
        return self._fetched.pop(key)

    def _columns(self, data: bytes) -> Columns:
        widths = [np.dtype(dtype).itemsize for dtype in self._dtypes]
        nodes = len(data) // sum(widths)
        starts = itertools.accumulate(widths, initial=0)
        return tuple(
            np.frombuffer(data, dtype, nodes, start * nodes)
            for dtype, start in zip(self._dtypes, starts, strict=False)
        )


def _search(
    router: Router, budget: int, early_nodes: int, whole: bool, batches: jobs.Batches
) -> Iterator[dict[str, Any]]:
    index, stripes = router.receive(batches)
    request = replace(router.request, limit=min(router.request.limit, 4 * most_rows()))
    found = 0

    def row(piece: int, nodes: int, data: bytes) -> dict[str, Any]:
        early = piece == _END or found <= early_nodes
        cell = {"key": [next(keys)], "piece": [piece], "nodes": [nodes], "early": [early]}
        return cell | {"data": wire.cell(data)}

    for stripe in stripes:
        keys, roots = itertools.count(stripe << _STRIPE_SHIFT), router.stripes.roots(stripe)
        try:
            pieces = (
                [search.gather(index, request, roots)]
                if whole
                else search.pieces(index, request, roots)
            )
            for piece, columns in enumerate(pieces):
                for start in range(0, len(columns[0]), CELL_NODES):
                    parts = [column[start : start + CELL_NODES] for column in columns]
                    found += len(parts[0])
                    yield row(piece, len(parts[0]), b"".join(part.data for part in parts))
        except Overflow as overflow:
            yield row(_END, overflow.rows, b"")
            return
        yield row(_END, 0, b"")
        if found > budget:
            return
