"""Rules, indexed once, that then suggest items for one basket or for many."""

import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.baskets.labels import unknown_item
from basketry.errors import BasketryError, option
from basketry.options.checks import several, whole_number
from basketry.recommending.matching import choose
from basketry.recommending.offers import offers_of
from basketry.results.naming import Finder, codes_in
from basketry.results.summary import Summary
from basketry.results.table import Table
from basketry.runtime import memory
from basketry.runtime.arrays import NONE, Codes, Counts, Floats
from basketry.runtime.parallel import blocks, in_parallel

if TYPE_CHECKING:
    from basketry.results.rules import Rules

_REASONS = "antecedent", "consequent", "count", "confidence", "lift"
_BYTES_PER_SUGGESTION = 48


class Suggestions(NamedTuple):
    """An entry for each suggestion, by basket and then best first."""

    #: The position of the basket, and the suggestion's rank in it, from 1.
    basket: Counts
    rank: Counts
    #: A position in the recommender's ``labels``.
    item: Codes
    #: The rule behind it, as a row of the recommender's ``rules``, and that rule's value.
    rule: Counts
    score: Floats


class Recommender:
    """Ranks each item by the best rule that offers it and whose antecedent the basket holds."""

    def __init__(self, rules: "Rules", by: str) -> None:
        if not isinstance(by, str) or not rules.head(0).select(by).to_series().dtype.is_numeric():
            raise BasketryError(f"{option('by')} must name a measure, such as 'lift', not {by!r}.")
        #: Best first. Rules that were measured on other baskets may have none behind them.
        self.rules = rules.take(rules.counts > 0).sort([by, "count"])
        self.by, self.labels = by, rules.sets.labels
        self._scores = self.rules.select(by).to_series().cast(pl.Float64).alias("score")
        self._offers, self._rule_of = offers_of(
            rules.sets, self.rules.antecedent, self.rules.consequent
        )

    def for_one(self, basket: Any, n: int = 5) -> pl.DataFrame:
        """The best n items for these items, with the rule behind each."""
        labels = _labels_in(basket)
        codes = self._finder.codes(labels)
        if labels and len(self.rules) and (codes == NONE).all():
            warnings.warn(
                str(unknown_item(labels[0], self.labels, " in these rules")), stacklevel=3
            )
        chosen = self._room(1, n)
        self._choose(np.array([0, len(codes)]), codes, chosen)
        offers: Codes = chosen[chosen != NONE]
        return self._table[offers]

    def for_each(self, baskets: Baskets, n: int = 5) -> Suggestions:
        """The best n items for each basket. One that few rules apply to gets fewer."""
        theirs, ours = codes_in(baskets, self.rules), np.full(baskets.n_items, NONE, np.uint32)
        ours[theirs[theirs != NONE]] = np.flatnonzero(theirs != NONE)
        items, chosen = ours[baskets.items], self._room(len(baskets), n)

        def block(span: tuple[int, int]) -> None:
            self._choose(baskets.offsets[span[0] : span[1] + 1], items, chosen[slice(*span)])

        in_parallel(block, blocks(len(baskets), 1 << 8, 1 << 12), "Recommending")
        made = chosen != NONE
        (basket, place), offers = np.nonzero(made), chosen[made]
        rule = self._rule_of[offers]
        scores = self._scores.to_numpy()[rule]
        return Suggestions(basket, place + 1, self._offers.item[offers], rule, scores)

    def table(self, baskets: Baskets, n: int = 5) -> Table:
        """``for_each`` as a table, with each basket's id and the rule behind each suggestion."""
        found = self.for_each(baskets, n)
        rows = self._described(found.item, found.rule).insert_column(
            0, pl.Series("rank", found.rank)
        )
        ids = baskets.ids().rename(lambda name: f"basket_{name}" if name in rows else name)
        summary = Summary(
            baskets=len(baskets),
            items=baskets.n_items,
            rules=len(self.rules),
            by=self.by,
            recommendations=len(rows),
            baskets_served=int(np.count_nonzero(found.rank == 1)),
        )
        if rows.is_empty():
            summary["hint"] = (
                "No rule offers these baskets a new item. "
                "Check that they name items as the rules do, or mine more rules."
            )
        frame = ids[found.basket].hstack(rows)
        return Table(noun="recommendations", summary=summary, frame=frame, baskets=baskets)

    def unknown(self, basket: Any) -> list[Any]:
        """The items of this basket that are skipped, as neither rules nor baskets know them."""
        labels = _labels_in(basket)
        return [labels[at] for at in np.flatnonzero(self._finder.codes(labels) == NONE)]

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.rules)

    @cached_property
    def _table(self) -> pl.DataFrame:
        """Every offer's row. Picking from it takes a fraction of the time of building five rows."""
        return self._described(self._offers.item, self._rule_of).rechunk()

    def _described(self, items: Codes, rules: Counts) -> pl.DataFrame:
        names = _REASONS if self.by == "score" else (*_REASONS, self.by)
        first = [self.labels.gather(items).alias("item"), self._scores.gather(rules)]
        return pl.DataFrame([*first, *self.rules.take(rules).select(*names)])

    def _room(self, n_baskets: int, n: int) -> Codes:
        n = min(whole_number("n", n), len(self.rules.sets.codes))
        advice = f"Lower {option('n')}, or take fewer baskets at a time."
        memory.ensure(n_baskets * n * _BYTES_PER_SUGGESTION, "Recommending", advice)
        return np.full((n_baskets, n), NONE, np.uint32)

    def _choose(self, offsets: Counts, items: Codes, out: Codes) -> None:
        marks = np.zeros(len(self.labels), np.uint8)
        heap = np.empty(len(self._offers.first) + 1, np.uint32)
        choose(self._offers, offsets, items, marks, heap, out)


def _labels_in(basket: Any) -> tuple[Any, ...]:
    labels = several(basket)
    tabular = isinstance(basket, Baskets) or hasattr(basket, "columns")
    if tabular or any(not isinstance(each, str) and hasattr(each, "__len__") for each in labels):
        raise BasketryError(
            "recommend takes the items of one basket, such as ['tea', 'jam']. "
            "For many baskets, use recommend_all."
        )
    return labels
