"""Association rules."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from basketry.measures import core, registry
from basketry.results import rebuilding
from basketry.results.mined import Mined, measure_column
from basketry.results.summary import Summary
from basketry.runtime.arrays import Codes, Counts

SIDES = "antecedent", "consequent"
COUNTS = "count", "antecedent_count", "consequent_count"
SIZES = "size", "antecedent_size", "consequent_size"
COLUMNS = *SIDES, *COUNTS, *core.NAMES


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rules(Mined):
    """Rules of the form "baskets with the antecedent also hold the consequent".

    ``sets`` has every side once, with its count. Item i alone is node i, and ranks fall along
    each path.
    """

    noun: str = "rules"
    #: The node of each rule's sides, and the baskets that hold both.
    antecedent: Codes
    consequent: Codes
    counts: Counts

    @classmethod
    def from_frame(cls, frame: pl.DataFrame, summary: Mapping[str, Any]) -> Self:
        """The rules whose ``to_polars()`` and summary these are."""
        rebuilding.check_columns(frame, "rules", SIDES, COUNTS)
        both, left, right = (rebuilding.counts_in(frame, name) for name in COUNTS)
        sides = pl.concat(frame[side] for side in SIDES)
        sets, nodes = rebuilding.sets_of(sides, np.concatenate([left, right]))
        return cls(
            sets=sets,
            antecedent=nodes[: len(both)],
            consequent=nodes[len(both) :],
            counts=both,
            summary=Summary(summary),
            added={each.name: each for each in frame if each.name not in COLUMNS},
        )

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def columns(self) -> list[str]:
        return [*COLUMNS, *self.added]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *SIZES, *registry.RULE_MEASURES]))

    @property
    def item_columns(self) -> list[str]:
        return list(SIDES)

    def _nodes(self, column: str) -> Codes:
        return self.antecedent if column == "antecedent" else self.consequent

    def _numbers(self, names: list[str]) -> list[pl.Series]:
        n = self.summary["baskets"]
        left, right = (self._per_row(self.sets.tree.baskets, side) for side in SIDES)
        columns = [
            pl.Series(*each) for each in zip(COUNTS, (self.counts, left, right), strict=True)
        ]
        usual = [name for name in names if name in core.NAMES]
        others = [name for name in names if name in registry.RULE_MEASURES and name not in usual]
        for wanted, evaluate in (usual, core.evaluate), (others, registry.evaluate):
            if wanted:
                columns += map(
                    measure_column, wanted, evaluate(wanted, self.counts, left, right, n)
                )
        if not set(names).isdisjoint(SIZES):
            a, c = (self._per_row(self.sets.sizes, side).astype(np.int64) for side in SIDES)
            columns += map(pl.Series, SIZES, (a + c, a, c))
        return columns

    def _taken(self, rows: Counts) -> Self:
        return replace(
            self,
            antecedent=self.antecedent.take(rows),
            consequent=self.consequent.take(rows),
            counts=self.counts.take(rows),
            added=self._added_at(rows),
        )
