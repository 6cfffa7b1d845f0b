"""Baskets on a cluster. The driver holds their items and counts, and never a basket."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import numpy as np
import polars as pl

from basketry.baskets import Audit, Baskets
from basketry.errors import BasketryError, option
from basketry.forecasting.fingerprint import content_sum
from basketry.options.reading import ReadOptions
from basketry.runtime.arrays import Codes, Counts, Words
from basketry.spark import blocks, jobs
from basketry.spark.catalogue import Catalogue

if TYPE_CHECKING:
    from basketry.spark.searcher import SparkSearcher

_LOCAL_ONLY = {*dir(Baskets), *(field.name for field in fields(Baskets))}


class NeedsLocalBaskets(BasketryError, AttributeError):
    """Work that reads single baskets was asked of baskets on a cluster."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SparkBaskets:
    """What ``read`` gives for a Spark frame. ``mine``, ``itemsets`` and ``forecast`` take it."""

    labels: pl.Series
    item_counts: Counts
    n_baskets: int
    audit: Audit
    #: Those of the frame's files that are on this machine, so that none is written over.
    sources: tuple[Path, ...]
    read_options: ReadOptions
    forgiving: bool
    #: Each item's code in the input, where its label is a description.
    keys: pl.Series | None
    #: The number under which the catalogue knows each item.
    numbers: Codes
    catalogue: Catalogue
    blocks: jobs.Kept

    # These need only the labels and counts.
    n_items = Baskets.n_items
    codes_of = Baskets.codes_of
    __repr__ = Baskets.__repr__

    def __len__(self) -> int:
        return self.n_baskets

    def item_keys(self) -> pl.Series:
        return (self.labels if self.keys is None else self.keys).clone()

    @property
    def first_seen(self) -> Counts:
        raise BasketryError(
            f"{option('ties', 'first_seen')} needs the order of the rows, which Spark does not "
            f"keep. Use {option('ties', 'label')}."
        )

    def searcher(self, codes: Codes) -> "SparkSearcher":
        from basketry.spark.searcher import SparkSearcher

        ranks = np.full(self.catalogue.n_items, -1, np.int32)
        ranks[self.numbers[codes]] = np.arange(len(codes))
        return SparkSearcher(self, ranks, self.item_counts[codes])

    def summed(self, count: Callable[[Counts, Codes], Counts], length: int, stage: str) -> Counts:
        """``count(offsets, items)`` of each block of baskets, added up. Items are their codes."""
        catalogue, codes = self.catalogue, np.zeros(self.catalogue.n_items, np.uint32)
        codes[self.numbers] = np.arange(len(self.numbers))

        def of_each(batches: jobs.Batches) -> Iterator[Counts]:
            return (count(offsets, codes[items]) for offsets, items in catalogue.baskets(batches))

        sums = jobs.summed(blocks.contents(self.blocks), of_each, stage)
        return np.pad(sums, (0, length - len(sums)))

    def content_sum(self, keys: Words) -> int:
        """The part of a fingerprint that looks at every basket."""

        def halves(offsets: Counts, items: Codes) -> Counts:  # Spark's sums may not wrap around.
            return np.array(divmod(content_sum(offsets, items, keys), 1 << 32), np.int64)

        high, low = self.summed(halves, 2, "Taking a fingerprint").tolist()
        return int((high << 32) + low)

    def roll_up(self, *_: object, **__: object) -> NoReturn:
        raise BasketryError(
            f"{option('hierarchy')} and {option('level')} cannot apply on Spark. Join the "
            f"categories to the order lines, and name their column as the {option('item')}."
        )

    @cached_property
    def parallelism(self) -> int:
        return jobs.parallelism(self.blocks.frame.sparkSession)

    def unpersist(self) -> None:
        """Free the executors' copy now. Otherwise that happens when these baskets are dropped."""
        self.blocks.release()

    def __getattr__(self, name: str) -> NoReturn:
        if name not in _LOCAL_ONLY or name.startswith("_"):
            raise AttributeError(f"'SparkBaskets' object has no attribute {name!r}")
        raise NeedsLocalBaskets(
            "This needs the baskets on one machine, and these are on Spark, where mine, itemsets "
            "and forecast run. Filter or sample the frame, and read frame.toArrow() instead."
        )
