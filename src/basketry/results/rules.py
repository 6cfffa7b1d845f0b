"""Association rules."""

from dataclasses import dataclass, field

import polars as pl

from basketry.measures import core
from basketry.planning.source import Source
from basketry.results.summary import Summary
from basketry.runtime.arrays import Codes, Counts
from basketry.sets.labelled import LabelledSets


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rules:
    #: Every side once, with its count. Item i alone is node i, and ranks fall along each path.
    sets: LabelledSets
    #: The node of each rule's sides, and the baskets that hold both.
    antecedent: Codes
    consequent: Codes
    counts: Counts
    summary: Summary
    #: What was mined, unless the result was loaded from a file.
    baskets: Source | None = field(default=None)

    def __len__(self) -> int:
        return len(self.counts)

    def to_polars(self) -> pl.DataFrame:
        left, right = (
            self.sets.tree.baskets.take(side) for side in (self.antecedent, self.consequent)
        )
        values = core.evaluate(core.NAMES, self.counts, left, right, self.summary.baskets)
        return pl.DataFrame(
            {
                "antecedent": self.sets.series("antecedent", self.antecedent),
                "consequent": self.sets.series("consequent", self.consequent),
                "count": self.counts,
                "antecedent_count": left,
                "consequent_count": right,
                **dict(zip(core.NAMES, values, strict=True)),
            }
        )
