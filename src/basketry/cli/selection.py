"""From a result to the rows that were asked for: tested, filtered, measured and sorted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import basketry as bk
from basketry.cli.request import Request
from basketry.errors import BasketryError, TooManyResults, flag, nearest
from basketry.options.results import SignificanceOptions
from basketry.options.selection import ItemFilters, PruningOptions, ViewOptions
from basketry.output.headline import headline

if TYPE_CHECKING:
    from basketry.results.base import Result

#: The columns of rules that a table shows, most important first.
RULE_COLUMNS = "antecedent", "consequent", "count", "confidence", "lift", "leverage", "support"
_OF_TESTS = "expected", "p_value", "p_adjusted"
_OF_INTERVALS = "confidence_low", "confidence_high", "lift_low", "lift_high"


class Selection:
    """Made before the work, so that a misspelt name costs none of it."""

    def __init__(self, request: Request, noun: str, saved: "Result | None" = None) -> None:
        self._request, self._noun = request, noun
        self._view, self._pruning = request.options(ViewOptions), request.options(PruningOptions)
        self._tested = self._pruning.significant or bool(request.given(SignificanceOptions))
        #: The test of significance, if one was asked for.
        self.test = request.options(SignificanceOptions).test if self._tested else None
        self._saved = saved
        self._sort = [self._name(word, "sort") for word in self._view.sort]
        self._measures = [
            name
            for word in self._view.measure
            for name in (self._all_measures() if word == "all" else [self._name(word, "measure")])
        ]
        self._limits = dict(self._limit(*each) for each in request.limits.items())
        self._limited = [keyword[4:] for keyword in self._limits]
        self._limits |= request.given(ItemFilters)

    def mine(self, kind: type, by: str) -> None:
        """Mine with these options and emit. What memory cannot hold can still go to Parquet."""
        request, noun = self._request, self._noun
        baskets, options = request.baskets, request.given(kind)
        try:
            result = (bk.mine if noun == "rules" else bk.itemsets)(baskets, **options)
        except TooManyResults:
            path = request.destination.path
            chosen = self._view != ViewOptions() or self._pruning != PruningOptions()
            if (
                not path
                or path.suffix.lower() != ".parquet"
                or chosen
                or self._tested
                or self._limits
            ):
                raise
        else:
            self.emit(result, by)
            return
        request.say(f"Memory cannot hold these {noun}, so they are written as found, unsorted.")
        summary = (bk.write_rules if noun == "rules" else bk.write_itemsets)(
            baskets, path, **options
        )
        request.say(*headline(noun, summary[noun], summary))
        request.destination.wrote(summary[noun], noun)

    def emit(self, result: "Result", by: str | None) -> None:
        """``by`` is the order, unless another was asked for. None keeps the result's own."""
        result = self._narrowed(result)
        keys = self._sort or ([by] if by else [])
        descending = None if self._view.order == "best" else self._view.order == "descending"
        if descending is not None and not keys:
            raise BasketryError(f"{flag('order')} needs a column to {flag('sort')} by.")
        asked = [*keys, *self._measures, *self._limited]
        if missing := [name for name in dict.fromkeys(asked) if name not in result.columns]:
            result = self._able(result, "with_measures", "measure")(*missing)
        limit, destination, first = self._view.limit, self._request.destination, None
        if limit:
            result = result.top(limit, keys, descending=descending) if keys else result.head(limit)
        elif keys and destination.is_table:  # It shows a few rows, so the others need no order.
            first = result.top(destination.options.rows, keys, descending=descending)
        elif keys:
            destination.refuse_if_too_long(result)
            result = result.sort(keys, descending=descending)
        always = [*self._sort, *self._measures, *self._limited]
        always += _OF_INTERVALS * self._pruning.intervals
        columns = [*RULE_COLUMNS[:5], "p_adjusted", *RULE_COLUMNS[5:]] * (result.noun == "rules")
        self._request.emit(result, columns=columns, always=always, first=first)

    def _narrowed(self, result: "Result") -> "Result":
        if self._tested:
            test = self._able(result, "significant", "significant")
            result = test(**self._request.given(SignificanceOptions))
        if self._pruning.intervals:
            result = self._able(result, "with_intervals", "intervals")()
        if self._limits:
            result = result.filter(**self._limits)
        if self._pruning.non_redundant:
            result = self._able(result, "non_redundant", "non_redundant")()
        return result

    def _able(self, result: "Result", method: str, option: str) -> Any:
        if not hasattr(result, method):
            raise BasketryError(f"{flag(option)} does not apply to {result.noun}. Leave it out.")
        return getattr(result, method)

    def _all_measures(self) -> Sequence[str]:
        from basketry.measures.registry import ITEMSET_MEASURES, RULE_MEASURES

        return list(RULE_MEASURES if self._noun == "rules" else ITEMSET_MEASURES)

    def _names(self) -> list[str]:
        from basketry.results import itemsets, rules

        if self._saved is not None:
            own = self._saved.names
        elif self._noun == "rules":
            own = [*rules.COLUMNS, *rules.SIZES, *self._all_measures()]
        else:
            own = [*itemsets.COLUMNS, "size", *self._all_measures()]
        return [*own, *_OF_TESTS * self._tested, *_OF_INTERVALS * self._pruning.intervals]

    def _spelt(self, word: str) -> str | None:
        """The name, whatever its case and whether it has dashes or underscores."""
        names = {name.lower().replace(" ", "_"): name for name in self._names()}
        return names.get(word.lower().replace("-", "_").replace(" ", "_"))

    def _name(self, word: str, option: str) -> str:
        if name := self._spelt(word):
            return name
        hint = self._source_of(word) or nearest(word, self._names(), 3)
        raise BasketryError(
            f"{flag(option, word)} names no column or measure of {self._noun}."
            + (hint or f" They are {', '.join(dict.fromkeys(self._names()))}.")
        )

    def _limit(self, keyword: str, value: str) -> tuple[str, str]:
        end, word = keyword.split("_", 1)
        if name := self._spelt(word):
            return f"{end}_{name}", value
        known = [*self._request.flag_names, *(flag(f"{end}_{name}") for name in self._names())]
        hint = self._source_of(word) or nearest(flag(keyword), known, 3)
        raise BasketryError(f"There is no option {flag(keyword)}.{hint}")

    def _source_of(self, word: str) -> str:
        for names, option in (_OF_TESTS, "significant"), (_OF_INTERVALS, "intervals"):
            if word in names and self._noun == "rules":
                return f" Add {flag(option)}, which makes that column."
        return ""
