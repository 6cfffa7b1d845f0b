"""Frequent sets of items."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.errors import BasketryError
from basketry.measures.formulas.itemsets import SetCounts
from basketry.measures.registry import ITEMSET_MEASURES
from basketry.results import rebuilding
from basketry.results.mined import Mined
from basketry.results.summary import Summary
from basketry.runtime.arrays import Codes, Counts
from basketry.sets import tree as trees

if TYPE_CHECKING:
    from basketry.results.rules import Rules

COLUMNS = "items", "count", "support"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Itemsets(Mined):
    """Sets of items, each with the number of baskets that hold it."""

    noun: str = "itemsets"
    #: The node of each row, or None for every node in order.
    nodes: Codes | None

    @classmethod
    def from_frame(cls, frame: pl.DataFrame, summary: Mapping[str, Any]) -> Self:
        """The itemsets whose ``to_polars()`` and summary these are."""
        rebuilding.check_columns(frame, "itemsets", ["items"], ["count"])
        sets, nodes = rebuilding.sets_of(frame["items"], rebuilding.counts_in(frame, "count"))
        added = {each.name: each for each in frame if each.name not in COLUMNS}
        return cls(sets=sets, nodes=nodes, summary=Summary(summary), added=added)

    def __len__(self) -> int:
        return len(self.sets.tree.item if self.nodes is None else self.nodes)

    @property
    def counts(self) -> Counts:
        return self.per_row(self.sets.tree.baskets, "items")

    @property
    def columns(self) -> list[str]:
        return [*COLUMNS, *self.added]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, "size", *ITEMSET_MEASURES]))

    @property
    def item_columns(self) -> list[str]:
        return ["items"]

    def rules(self, baskets: Any = None, **options: Any) -> "Rules":
        """The rules that these sets split into. Takes ``mine``'s options on rules.

        Subsets that are not among the sets are counted again; loaded sets then need ``baskets``.
        """
        from_sets = import_module("basketry.mining.from_sets")
        return from_sets.rules_from(self, baskets, options)  # type: ignore[no-any-return]

    def baskets_of(self, row: int, baskets: Any = None) -> Baskets:
        """The baskets that hold the set in this row: of those mined, or of other ``baskets``."""
        source, (held,) = self._behind(row, baskets)
        return source.take(held)

    def _nodes(self, column: str) -> Codes | None:
        return self.nodes

    def _numbers(self, names: list[str]) -> list[pl.Series]:
        counts = self.counts
        columns = [pl.Series("count", counts)]
        if "support" in names:
            columns.append(pl.Series("support", counts / self.summary["baskets"]))
        if "size" in names:
            columns.append(pl.Series("size", self.per_row(self.sets.sizes, "items"), pl.Int64))
        if wanted := [name for name in names if name in ITEMSET_MEASURES]:
            of_sets = SetCounts(counts, *self._rarest_and_commonest())
            columns += (pl.Series(name, ITEMSET_MEASURES[name].compute(of_sets)) for name in wanted)
        return columns

    def _rarest_and_commonest(self) -> tuple[Counts, Counts]:
        """The counts of those two items of each set."""
        tree = self.sets.tree
        if self.baskets is not None:
            counts = self.baskets.item_counts[self.sets.codes]
        else:
            counts = np.full(len(self.sets.codes), trees.UNKNOWN, np.int64)
            counts[tree.item[tree.up == 0]] = tree.baskets[tree.up == 0]
        distinct, places = np.unique(counts, return_inverse=True)
        rising = places.astype(np.uint32)[tree.item]
        lowest = ~self.per_row(trees.largest_on_path(tree, ~rising), "items")
        highest = self.per_row(trees.largest_on_path(tree, rising), "items")
        if (distinct[lowest] == trees.UNKNOWN).any():
            raise BasketryError(
                "This measure needs the count of each item alone, which was not saved with these "
                "sets. Mine them again, and add the measure before saving."
            )
        return distinct[lowest], distinct[highest]

    def _taken(self, rows: Counts) -> Self:
        nodes = rows.astype(np.uint32) if self.nodes is None else self.nodes.take(rows)
        return replace(self, nodes=nodes, added=self._added_at(rows))
