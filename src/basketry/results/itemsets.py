"""Frequent sets of items."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

import polars as pl

from basketry.planning.source import Source
from basketry.results.summary import Summary
from basketry.runtime.arrays import Codes, Counts
from basketry.sets.labelled import LabelledSets

if TYPE_CHECKING:
    from basketry.results.rules import Rules


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Itemsets:
    sets: LabelledSets
    #: The node of each row, or None for every node in order.
    nodes: Codes | None
    summary: Summary
    #: What was mined, unless the result was loaded from a file.
    baskets: Source | None = field(default=None)

    @property
    def counts(self) -> Counts:
        counts = self.sets.tree.baskets
        return counts if self.nodes is None else counts[self.nodes]

    def __len__(self) -> int:
        return len(self.sets.tree.item if self.nodes is None else self.nodes)

    def to_polars(self) -> pl.DataFrame:
        counts = self.counts
        items = self.sets.series("items", self.nodes)
        return pl.DataFrame(
            {"items": items, "count": counts, "support": counts / self.summary.baskets}
        )

    def rules(self, baskets: Any = None, **options: Any) -> "Rules":
        """The rules that these sets split into. Takes ``mine``'s options on rules.

        Subsets that are not among the sets are counted again; loaded sets then need ``baskets``.
        """
        from_sets = import_module("basketry.mining.from_sets")
        return from_sets.rules_from(self, baskets, options)  # type: ignore[no-any-return]
