"""Association rules."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.errors import BasketryError, option
from basketry.measures import core, intervals, registry
from basketry.measures.formulas.measure import Cells
from basketry.options.results import Correction, SignificanceOptions, Test, probability
from basketry.reading import read
from basketry.results import rebuilding
from basketry.results.mined import Mined, measure_column
from basketry.results.summary import Summary
from basketry.results.table import Table
from basketry.runtime.arrays import Codes, Counts, Floats
from basketry.runtime.parallel import running

if TYPE_CHECKING:
    from basketry.recommending.recommender import Recommender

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

    def cells(self) -> Cells:
        """Each rule's two-by-two table of baskets, as arrays."""
        left, right = self._for_each(partial(self.per_row, self.sets.tree.baskets), SIDES)
        return Cells(self.counts, left, right, self.summary["baskets"])

    def with_intervals(self, level: float | str = 0.95) -> Self:
        """Add ``confidence_low``, ``confidence_high``, ``lift_low`` and ``lift_high``."""
        cells, level = self.cells(), probability("level", level)
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = *intervals.for_confidence(cells, level), *intervals.for_lift(cells, level)
        return self._with(*map(measure_column, intervals.NAMES, ends))

    def significant(
        self,
        alpha: float | str = 0.05,
        test: Test = "basket_size",
        correction: Correction = "holm",
        *,
        baskets: Any = None,
    ) -> Self:
        """The rules that chance does not explain, with ``expected``, ``p_value``, ``p_adjusted``.

        The rules of each size are corrected for all of that size that the watched items could
        form. For the default test, loaded rules need the ``baskets`` that they were mined from.
        """
        from basketry.results.significance import passing

        options = SignificanceOptions(alpha=alpha, test=test, correction=correction)
        with running():
            rules = self if baskets is None else self._attached(baskets)
            passed = passing(rules, options)
        hint = (
            "Chance could explain every one of these rules. Real links are often among rarer "
            f"items: try a higher {option('top_items')}, or more baskets."
        )
        kept = rules._narrowed("significant", passed.rows, hint if len(self) else None)
        kept = kept._with(*map(pl.Series, passed._fields[1:], passed[1:]))
        return replace(kept, summary=Summary(kept.summary, significance=asdict(options)))

    def non_redundant(self) -> Self:
        """Drop each rule that is no more confident than a simpler one here.

        A simpler rule has the same consequent, and a smaller antecedent inside the rule's own.
        """
        from basketry.results.redundancy import redundant

        confidence = self.cells().usual("confidence")
        with running():
            dropped = redundant(self.sets, self.antecedent, self.consequent, confidence)
        return self._narrowed("non_redundant", np.flatnonzero(~dropped))

    def recommend(self, basket: Any, n: int = 5, by: str = "score") -> pl.DataFrame:
        """The best n items that are not in this basket, with the rule behind each.

        Items that the rules do not know are skipped. The first call builds an index.
        """
        return self.recommender(by).for_one(basket, n)

    def recommend_all(self, baskets: Any, n: int = 5, by: str = "score") -> Table:
        """``recommend`` for each of these baskets, which may be any source that ``read`` takes."""
        with running():
            if not isinstance(source := read(baskets), Baskets):
                raise BasketryError("Recommending needs the baskets on this machine.")
            return self.recommender(by).table(source, n)

    def recommender(self, by: str = "score") -> "Recommender":
        """The index behind ``recommend``, which is built once for each measure."""
        from basketry.recommending.recommender import Recommender

        if str(by) not in self._recommenders:
            self._recommenders[str(by)] = Recommender(self, by)
        return self._recommenders[str(by)]

    def baskets_of(self, row: int, baskets: Any = None, *, failing: bool = False) -> Baskets:
        """The baskets that hold the rule in this row: of those mined, or of other ``baskets``.

        With ``failing``, those that hold its antecedent and not its consequent.
        """
        source, (left, right) = self._behind(row, baskets)
        return source.take(left & (right != failing))

    def measured_on(self, baskets: Any) -> Self:
        """The same rules in the same order, with their counts and measures in other baskets."""
        from basketry.results.recounting import counted_in

        with running():
            source = read(baskets)
            of_nodes, counts = counted_in(source, self)
        summary = Summary(self.summary, baskets=len(source), items=len(source.labels))
        summary.setdefault("measured_on", {"mined_baskets": self.summary["baskets"]})
        summary.update(kept=len(self), narrowed=[*summary.get("narrowed", []), "measured_on"])
        summary.pop("significance", None)
        sets = replace(self.sets, tree=self.sets.tree._replace(baskets=of_nodes))
        again = replace(self, sets=sets, counts=counts, summary=summary, baskets=source, added={})
        return again.with_measures(*(name for name in self.added if name in again.names))

    @cached_property
    def _recommenders(self) -> dict[str, "Recommender"]:
        return {}

    def _attached(self, baskets: Any) -> Self:
        """These rules with their baskets, which must give the same counts."""
        again = self.measured_on(baskets)
        ours, theirs = (rules.select(*COUNTS) for rules in (self, again))
        if again.summary["baskets"] != self.summary["baskets"] or not ours.equals(theirs):
            raise BasketryError(
                "These are not the baskets that the rules were mined from, as their counts differ. "
                "To test the rules on other baskets, use measured_on(baskets).significant()."
            )
        return replace(self, baskets=again.baskets)

    def _nodes(self, column: str) -> Codes:
        return self.antecedent if column == "antecedent" else self.consequent

    def _numbers(self, names: list[str]) -> list[pl.Series]:
        t = self.cells()
        columns = list(map(pl.Series, COUNTS, (t.both, t.left, t.right)))
        usual = [name for name in names if name in core.NAMES]
        others = [name for name in names if name in registry.RULE_MEASURES and name not in usual]
        values: dict[str, Floats] = {}
        for wanted, evaluate in (usual, core.evaluate), (others, registry.evaluate):
            if wanted:
                values.update(
                    zip(wanted, evaluate(wanted, t.both, t.left, t.right, t.n), strict=True)
                )
        columns += self._for_each(lambda name: measure_column(name, values[name]), list(values))
        if not set(names).isdisjoint(SIZES):
            a, c = (self.per_row(self.sets.sizes, side).astype(np.int64) for side in SIDES)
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
