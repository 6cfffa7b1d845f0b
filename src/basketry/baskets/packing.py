"""Pack (basket, item) pairs, in any order and with repeats, into sets laid end to end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from basketry.baskets import kernels
from basketry.runtime import progress
from basketry.runtime.arrays import NONE, Codes, Counts, Mask, offsets_of
from basketry.runtime.parallel import blocks, in_parallel

STAGE = "Grouping lines into baskets"
NOTHING: Codes = np.empty(0, np.uint32)


class Runs(NamedTuple):
    """Consecutive items that share a basket. A basket or an item may be ``NONE``."""

    baskets: Codes
    #: The items in each run, or ``NOTHING`` if each has one.
    lengths: Codes
    items: Codes

    def basket_of_each_item(self) -> Codes:
        return np.repeat(self.baskets, self.lengths) if len(self.lengths) else self.baskets


class Packed(NamedTuple):
    """The five fields of ``Baskets``, and what packing did."""

    offsets: Counts
    items: Codes
    labels: pl.Series
    item_counts: Counts
    first_seen: Counts
    #: For each item, its position among the labels that were passed in.
    origins: Counts
    repeats: int

    def fields(self) -> dict[str, Any]:
        return dict(zip(self._fields[:5], self[:5], strict=True))

    def recoding(self, n_labels: int) -> Codes:
        """The code of each label that was passed in, or ``NONE`` if no basket holds it."""
        codes = np.full(n_labels, NONE, np.uint32)
        codes[self.origins] = np.arange(len(self.origins), dtype=np.uint32)
        return codes


def pack(
    pieces: list[Runs], n_baskets: int, labels: pl.Series, first_seen: Counts, recode: Codes
) -> Packed:
    """``recode`` leads from the items in ``pieces`` to positions in ``labels``, or to ``NONE``.

    The labels are distinct, in any order. The pieces are used up, so that their memory is freed.
    """
    order = _ascending(labels)
    ranks = np.empty(len(order), np.uint32)
    ranks[order] = np.arange(len(order), dtype=np.uint32)
    offsets, items = _group(pieces, n_baskets)
    offsets, items, counts, repeats = _as_sets(offsets, items, looked_up(ranks, recode), len(order))
    if not (used := counts > 0).all():
        offsets, items, counts, _ = _as_sets(offsets, items, renumbering(used), int(used.sum()))
        order = order[used]
    labels = labels.gather(order).alias("item")
    return Packed(offsets, items, labels, counts, first_seen[order], order, repeats)


def looked_up(table: Codes, codes: Codes) -> Codes:
    """``table[codes]``, where ``NONE`` stays ``NONE``."""
    return np.append(table, np.uint32(NONE)).take(codes, mode="clip")


def renumbering(kept: Mask) -> Codes:
    """New numbers, in the same order, for what is kept, and ``NONE`` for the rest."""
    numbers = np.cumsum(kept, dtype=np.uint32) - np.uint32(1)
    numbers[~kept] = NONE
    return numbers


def first_positions(codes: Codes, n: int) -> Counts:
    """Where each of the codes below ``n`` first appears, or ``len(codes)`` if it does not."""
    first = np.full(n + 1, len(codes), np.int64)
    np.minimum.at(first, np.minimum(codes, n), np.arange(len(codes)))
    return first[:n]


def _ascending(labels: pl.Series) -> Counts:
    """For a catalogue's worth of labels, Polars' threads cost more than the whole sort."""
    if labels.dtype == pl.Int64:
        return np.argsort(labels.to_numpy())
    numbered = labels.to_frame("label").with_row_index()
    ordered = numbered.sort("label", multithreaded=len(labels) > 1 << 17)
    return ordered["index"].to_numpy().astype(np.int64)


def _group(pieces: list[Runs], n_baskets: int) -> tuple[Counts, Codes]:
    if len(pieces) == 1 and _in_order(pieces[0], n_baskets):
        whole = pieces.pop()
        return offsets_of(whole.lengths), whole.items
    sizes = np.zeros(n_baskets, np.int64)
    for done, piece in enumerate(pieces):
        progress.report(STAGE, done / len(pieces) / 2)
        kernels.scatter(*piece, sizes, NOTHING)
    offsets = offsets_of(sizes)
    items, cursors = np.empty(offsets[-1], np.uint32), offsets[:-1].copy()
    for left in range(total := len(pieces), 0, -1):
        progress.report(STAGE, 1 - left / total / 2)
        kernels.scatter(*pieces.pop(0), cursors, items)
    return offsets, items


def _in_order(runs: Runs, n_baskets: int) -> bool:
    return len(runs.lengths) == len(runs.baskets) == n_baskets and np.array_equal(
        runs.baskets, np.arange(n_baskets, dtype=np.uint32)
    )


def _as_sets(
    offsets: Counts, items: Codes, recode: Codes, n_items: int
) -> tuple[Counts, Codes, Counts, int]:
    packed = np.zeros_like(offsets)

    def work(part: Sequence[int]) -> tuple[Codes, int]:
        first, last = part
        seen, counts = np.zeros(n_items, np.uint32), np.zeros(n_items, np.uint32)
        ends = packed[first + 1 : last + 1]
        return counts, kernels.make_sets(offsets[first:], items, recode, seen, counts, ends)

    starts = np.searchsorted(offsets, [start for start, _ in blocks(len(items), 1 << 17, 1 << 24)])
    cuts = sorted({*starts.tolist(), len(offsets) - 1})
    parts = [cuts[at : at + 2] for at in range(len(cuts) - 1)]
    results = in_parallel(work, parts, STAGE) if len(parts) > 1 else [work(part) for part in parts]
    for first, last in parts:
        if gap := offsets[first] - packed[first]:
            items[packed[first] : packed[last] - gap] = items[offsets[first] : packed[last]]
            packed[first + 1 : last + 1] -= gap
    counts = np.zeros(n_items, np.int64)
    for part_counts, _ in results:
        counts += part_counts
    return packed, items[: packed[-1]], counts, sum(repeats for _, repeats in results)
