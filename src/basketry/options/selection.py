"""Which of a result's rows a command keeps, and in what order. Python has a method for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from basketry.errors import BasketryError, flag
from basketry.options.checks import one_of, whole_number
from basketry.options.mining import Ranking

Order = Literal["best", "ascending", "descending"]


@dataclass(frozen=True, kw_only=True)
class ViewOptions:
    sort: Sequence[str] = field(default=(), metadata={"metavar": "NAME"})
    """Sort by this column or measure."""
    order: Order = "best"
    """The direction. Best first is largest first, but for labels, p-values and the like."""
    measure: Sequence[str] = field(default=(), metadata={"metavar": "NAME"})
    """Add a column for this measure, or for all of them with "all"."""
    limit: int | None = field(default=None, metadata={"aliases": ["-n"]})
    """Keep only the first rows, in any format."""

    def __post_init__(self) -> None:
        one_of("order", self.order, get_args(Order))
        if self.limit is not None:
            object.__setattr__(self, "limit", whole_number("limit", self.limit))
        for name in "sort", "measure":  # As people type them: --sort lift,count
            words = (word.strip() for text in getattr(self, name) for word in text.split(","))
            object.__setattr__(self, name, tuple(words))


@dataclass(frozen=True, kw_only=True)
class PruningOptions:
    non_redundant: bool = False
    """Drop each rule that a simpler one, with the same consequent, matches in confidence."""
    intervals: bool = False
    """Add 95% confidence intervals for confidence and lift."""
    significant: bool = False
    """Keep only the rules that chance does not explain. Each of the next three implies this."""


@dataclass(frozen=True, kw_only=True)
class BestOptions:
    top_rules: int | None = None
    """Find exactly the best N rules, with no threshold to guess."""
    by: Ranking | None = None
    """What the top rules are best by, if not leverage."""

    def __post_init__(self) -> None:
        if self.top_rules is not None:
            object.__setattr__(self, "top_rules", whole_number("top_rules", self.top_rules))
        elif self.by is not None:
            raise BasketryError(
                f"{flag('by')} goes with {flag('top_rules')}. To order all rules, "
                f"use {flag('sort', self.by)}."
            )


@dataclass(frozen=True, kw_only=True)
class ItemFilters:
    containing: Sequence[str] | None = None
    """Keep only rows that hold at least one of these items."""
    antecedent_in: Sequence[str] | None = None
    """The only items allowed on the left."""
    consequent_in: Sequence[str] | None = None
    """The only items allowed on the right."""


@dataclass(frozen=True, kw_only=True)
class BasketOptions:
    """One basket to recommend for."""

    basket: Sequence[str] = field(default=(), metadata={"metavar": "ITEM", "aliases": ["--item"]})
    """An item that the basket already has."""
