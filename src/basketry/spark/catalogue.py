"""What the values in the blocks stand for: settled on the driver, and applied on the executors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from basketry.baskets.packing import Runs, pack
from basketry.runtime.arrays import NONE, Codes, Counts, offsets_of
from basketry.spark import blocks, jobs, tallies
from basketry.spark.jobs import Batches


class Sets(NamedTuple):
    """Baskets of distinct item numbers."""

    offsets: Counts
    items: Codes


@dataclass(frozen=True)
class Catalogue:
    #: Each value, and the ``number`` of its item, which is ``NONE`` if it is blank or excluded.
    values: pl.DataFrame
    n_items: int
    #: Whether every value is an item of its own, so that the blocks hold sets already.
    one_to_one: bool
    max_basket_size: int | None

    def baskets(self, batches: Batches) -> Iterator[Sets]:
        return (self._within_size(self._sets(block)) for block in blocks.opened(batches))

    def counted(self, kept: jobs.Kept) -> tuple[Counts, Counts]:
        """The baskets of each item, and those of each size before large ones are left out."""
        counts = jobs.summed(blocks.contents(kept), self._count, tallies.STAGE)
        return counts[: self.n_items], counts[self.n_items :]

    def _count(self, batches: Batches) -> Iterator[Counts]:
        for sets in map(self._sets, blocks.opened(batches)):
            by_item = np.bincount(self._within_size(sets).items, minlength=self.n_items)
            yield np.concatenate([by_item, np.bincount(np.diff(sets.offsets))])

    def _sets(self, block: blocks.Block) -> Sets:
        known = block.values.join(
            self.values, tallies.VALUE, "left", nulls_equal=True, maintain_order="left"
        )
        numbers = known["number"].fill_null(NONE).to_numpy()
        if self.one_to_one and NONE not in numbers:
            return Sets(block.offsets, numbers.take(block.items))
        sizes, every = np.diff(block.offsets).astype(np.uint32), np.arange(self.n_items)
        runs = Runs(np.arange(len(sizes), dtype=np.uint32), sizes, block.items)
        packed = pack([runs], len(sizes), pl.Series(every), every, numbers)
        return Sets(packed.offsets, packed.origins.astype(np.uint32).take(packed.items))

    def _within_size(self, sets: Sets) -> Sets:
        if self.max_basket_size is None:
            return sets
        sizes = np.diff(sets.offsets)
        fits = sizes <= self.max_basket_size
        return Sets(offsets_of(sizes[fits]), sets.items[np.repeat(fits, sizes)])
