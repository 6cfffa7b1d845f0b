"""The options of a forecast: those of mining, and a few more."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from basketry.errors import BasketryError, option
from basketry.options.checks import number, one_of, several
from basketry.options.mining import RuleOptions


@dataclass(frozen=True, kw_only=True)
class ForecastOptions(RuleOptions):
    """The setting to forecast, and what the forecast may use."""

    previous: Sequence[Any] | None = field(default=None, metadata={"metavar": "FILE"})
    """Rules that were mined from the same baskets and saved as Parquet. They narrow the bounds."""
    exact: bool = True
    """Count the rules. Turned off, only bounds are given, and nothing is mined."""
    time_limit: float | None = field(default=10, metadata={"metavar": "SECONDS"})
    """Seconds after which counting stops, and only bounds are given. On Spark, 600 by default."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check(lambda _, value: several(value), "previous")
        self._check(number, "time_limit")
        one_of("exact", self.exact, (True, False))

    def of_mining(self) -> RuleOptions:
        return RuleOptions(
            **{name: getattr(self, name) for name in RuleOptions.__dataclass_fields__}
        )


@dataclass(frozen=True, kw_only=True)
class KnownOptions:
    """What stands in for the data, on the command line."""

    known: Sequence[str] = field(default=(), metadata={"metavar": "ITEMS:RULES"})
    """With no FILE: the rules that an earlier run gave at a number of top items, such as 10:82."""

    def __post_init__(self) -> None:
        self.counts()

    def counts(self) -> dict[int, int]:
        counts: dict[int, int] = {}
        for text in self.known:
            try:
                items, rules = map(int, text.split(":"))
            except ValueError:
                items = rules = -1
            if items < 1 or rules < 0:
                raise BasketryError(
                    f"{option('known')} takes a number of items and its number of rules, "
                    f"in plain digits such as 50:2114, not {text!r}."
                )
            if counts.setdefault(items, rules) != rules:
                raise BasketryError(f"{option('known')} has two counts at {items} items. Keep one.")
        return counts
