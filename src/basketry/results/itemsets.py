"""Frequent sets of items."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl

from basketry.results import rebuilding
from basketry.results.mined import Mined
from basketry.results.summary import Summary
from basketry.runtime.arrays import Codes, Counts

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
        return self._per_row(self.sets.tree.baskets, "items")

    @property
    def columns(self) -> list[str]:
        return [*COLUMNS, *self.added]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, "size"]))

    @property
    def item_columns(self) -> list[str]:
        return ["items"]

    def rules(self, baskets: Any = None, **options: Any) -> "Rules":
        """The rules that these sets split into. Takes ``mine``'s options on rules.

        Subsets that are not among the sets are counted again; loaded sets then need ``baskets``.
        """
        from_sets = import_module("basketry.mining.from_sets")
        return from_sets.rules_from(self, baskets, options)  # type: ignore[no-any-return]

    def _nodes(self, column: str) -> Codes | None:
        return self.nodes

    def _numbers(self, names: list[str]) -> list[pl.Series]:
        counts = self.counts
        columns = [pl.Series("count", counts)]
        if "support" in names:
            columns.append(pl.Series("support", counts / self.summary["baskets"]))
        if "size" in names:
            columns.append(pl.Series("size", self._per_row(self.sets.sizes, "items"), pl.Int64))
        return columns

    def _taken(self, rows: Counts) -> Self:
        nodes = rows.astype(np.uint32) if self.nodes is None else self.nodes.take(rows)
        return replace(self, nodes=nodes, added=self._added_at(rows))
