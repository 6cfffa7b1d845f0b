"""On the executors: send each group the baskets that hold its roots, and index what arrives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyspark.sql import types

from basketry.errors import BasketryError
from basketry.miners import index
from basketry.miners.search import Request
from basketry.runtime.arrays import Codes, Counts, offsets_of
from basketry.runtime.jit import kernel
from basketry.spark import wire
from basketry.spark.catalogue import Catalogue, Sets
from basketry.spark.groups import Stripes, needs_whole_rows
from basketry.spark.jobs import Batches

#: What one block holds for one group. ``check`` is the block's ``check_sum``.
PARCELS = types.StructType(
    [
        types.StructField("group", types.IntegerType()),
        types.StructField("check", types.LongType()),
        types.StructField("sizes", types.BinaryType()),
        types.StructField("ranks", types.BinaryType()),
    ]
)


class Parcels(NamedTuple):
    sizes: Codes
    ranks: Codes
    #: Where each group's next basket and next line go.
    next_basket: Counts
    next_line: Counts


@dataclass(frozen=True)
class Router:
    catalogue: Catalogue
    #: The rank of each of the catalogue's items, or -1.
    ranks: NDArray[np.int32]
    #: The baskets of each rank, in all blocks.
    counts: Counts
    request: Request
    stripes: Stripes

    @property
    def n_groups(self) -> int:
        return int(self.stripes.groups.max()) + 1

    def send(self, batches: Batches) -> Iterator[dict[str, Any]]:
        owners = self.stripes.owners(len(self.counts))
        for sets in self.catalogue.baskets(batches):
            check, parcels = route(sets, self.ranks, owners, needs_whole_rows(self.request))
            for group, (sizes, ranks) in enumerate(parcels):
                yield {
                    "group": [group],
                    "check": [check],
                    "sizes": wire.cell(sizes),
                    "ranks": wire.cell(ranks),
                }

    def receive(self, batches: Batches) -> tuple[index.Index, list[int]]:
        """The index of one group's baskets, and its stripes."""
        sizes, ranks, check = [], [], 0
        counts = np.zeros(len(self.counts), np.int64)
        for row in wire.rows(batches):
            group, check = row["group"].as_py(), check + row["check"].as_py()
            sizes.append(wire.array(row["sizes"], np.uint32))
            ranks.append(wire.array(row["ranks"], np.uint32))
            counts += np.bincount(ranks[-1], minlength=len(counts))
        if check != check_sum(self.counts):
            raise changed_rows()
        offsets, items = offsets_of(np.concatenate(sizes)), np.concatenate(ranks)
        del sizes, ranks
        own = np.flatnonzero(self.stripes.owners(len(counts)) == group)
        # A root is also in baskets that hold nothing to pair it with, which were not sent.
        counts[own] = np.maximum(counts[own], self.counts[own])
        if not needs_whole_rows(self.request):
            counts = counts[: own[-1] + 1]
        dense = self.request.dense_items(counts, len(offsets) - 1)
        same = np.arange(len(counts), dtype=np.int32)
        stripes = np.flatnonzero(self.stripes.groups == group).tolist()
        return index.build(offsets, items, same, counts, dense, int(own[0])), stripes


def check_sum(counts: Counts) -> int:
    """A sum over the watched lines, which shows if they are no longer those that were read."""
    return int(counts @ np.arange(1, len(counts) + 1))


def changed_rows() -> BasketryError:
    return BasketryError(
        "Spark had to compute the frame again, and its rows were not the same. Write it to a "
        "table or to files that do not change, and read those."
    )


def route(
    sets: Sets, ranks: NDArray[np.int32], owners: NDArray[np.int32], whole: bool
) -> tuple[int, list[tuple[Codes, Codes]]]:
    """The ``check_sum`` of the baskets, and for each group the sizes and ranks of its baskets."""
    n_groups, nothing = int(owners.max()) + 1, np.empty(0, np.uint32)
    row, last = np.empty(len(owners), np.int32), np.full(n_groups, -1, np.int32)
    touched = np.empty(n_groups, np.int32)
    counted = Parcels(nothing, nothing, *np.zeros((2, n_groups), np.int64))
    check = _route(*sets, ranks, owners, whole, row, last, touched, counted)
    baskets, lines = offsets_of(counted.next_basket), offsets_of(counted.next_line)
    sizes, items = np.empty(baskets[-1], np.uint32), np.empty(lines[-1], np.uint32)
    filled = Parcels(sizes, items, baskets.copy(), lines.copy())
    _route(*sets, ranks, owners, whole, row, last, touched, filled)
    parts = np.split(sizes, baskets[1:-1]), np.split(items, lines[1:-1])
    return check, list(zip(*parts, strict=True))


@kernel
def _route(
    offsets: Counts,
    items: Codes,
    ranks: NDArray[np.int32],
    owners: NDArray[np.int32],
    whole: bool,
    row: NDArray[np.int32],
    last: NDArray[np.int32],
    touched: NDArray[np.int32],
    out: Parcels,
) -> int:
    """Give a group each basket with one of its roots, cut after the last. With no room, count."""
    check, writing = 0, len(out.ranks) > 0
    for basket in range(len(offsets) - 1):
        length, n_touched, lowest = 0, 0, len(owners)
        for line in range(offsets[basket], offsets[basket + 1]):
            rank = ranks[items[line]]
            if rank < 0:
                continue
            row[length], lowest = rank, min(lowest, rank)
            length, check = length + 1, check + rank + 1
            group = owners[rank]
            if group >= 0:
                if last[group] < 0:
                    touched[n_touched] = group
                    n_touched += 1
                last[group] = max(last[group], rank)
        for place in range(n_touched):
            group = touched[place]
            highest = len(owners) if whole else last[group]
            last[group] = -1
            if length < 2 or highest == lowest:
                continue
            start = end = out.next_line[group]
            for at in range(length):
                if row[at] <= highest:
                    if writing:
                        out.ranks[end] = row[at]
                    end += 1
            if writing:
                out.sizes[out.next_basket[group]] = end - start
            out.next_basket[group] += 1
            out.next_line[group] = end
    return check
