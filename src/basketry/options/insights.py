"""The options of the shortlist, bundles, comparisons and the backtest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from basketry.errors import BasketryError, option
from basketry.options.checks import one_of, several, share, whole_number
from basketry.options.hierarchies import LevelOptions
from basketry.options.mining import Label, RunOptions

Worth = Literal["excess", "count", "revenue"]

LARGEST_BUNDLE = 10


@dataclass(frozen=True, kw_only=True)
class EvidenceOptions(LevelOptions, RunOptions):
    """How much evidence a finding needs."""

    min_count: int = 5
    """Fewest baskets for a finding."""
    alpha: float | str = 0.05
    """The chance of reporting anything at all where there is nothing to find."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "min_count")
        object.__setattr__(self, "alpha", _inner_share("alpha", self.alpha))


@dataclass(frozen=True, kw_only=True)
class ShortlistOptions(EvidenceOptions):
    n: int = field(default=200, metadata={"aliases": ["-n"]})
    """Most findings to list."""
    item: Sequence[Label] | Label | None = None
    """List only what sells with this item. A part of its name is enough."""
    per_family: int | None = None
    """Findings of one family that go before those of others. Default: 3, or 10 for an item."""
    beyond: str | None = field(default=None, metadata={"metavar": "COLUMN"})
    """List only pairs that beat what their categories at this level predict."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "n")
        self._check(whole_number, "per_family")
        self._check(_names, "item")


@dataclass(frozen=True, kw_only=True)
class BundleOptions(EvidenceOptions):
    n: int = field(default=10, metadata={"aliases": ["-n"]})
    """Most bundles to list."""
    size: int = 3
    """Items in each bundle, from 2 to 10."""
    by: Worth = "excess"
    """What makes a bundle best: its baskets beyond chance, all its baskets, or its revenue."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "n")
        _require(self, "size", least=2)
        one_of("by", self.by, get_args(Worth))
        if self.size > LARGEST_BUNDLE:
            raise BasketryError(
                f"{option('size')} is at most {LARGEST_BUNDLE}, not {self.size}. For larger sets "
                f"that sell together, mine itemsets with {option('kind', 'maximal')}."
            )


@dataclass(frozen=True, kw_only=True)
class CompareOptions(EvidenceOptions):
    by: str | None = field(default=None, metadata={"metavar": "COLUMN"})
    """The column that tells the two groups apart. Default: the segment column, or the dates."""
    first: Sequence[Label] | Label | None = None
    """The first group: a segment, or a period such as 2024-11 or 2024-01..2024-06."""
    second: Sequence[Label] | Label | None = None
    """The group to compare it with. Default: all other baskets."""
    split: str | None = field(default=None, metadata={"metavar": "DATE"})
    """Compare the baskets before this date with those from it on."""
    n: int = field(default=50, metadata={"aliases": ["-n"]})
    """Most differences to list of each kind, for each group."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "n")
        self._check(_names, "first", "second")
        self._check(lambda _, column: str(column), "by")
        for other in "first", "second":
            self._at_most_one(("split", other), "choose the groups")


@dataclass(frozen=True, kw_only=True)
class OtherSource:
    against: Sequence[str] | None = field(default=None, metadata={"metavar": "FILE"})
    """Compare the orders with those in this file."""


@dataclass(frozen=True, kw_only=True)
class BacktestOptions(LevelOptions, RunOptions):
    n: int = field(default=10, metadata={"aliases": ["-n"]})
    """Suggestions for each basket."""
    test: str | None = field(default=None, metadata={"metavar": "PERIOD"})
    """Test on this period, such as 2024-11 or 2024-11-15.., and learn on what came before."""
    test_share: float | str | None = None
    """Test on this share of the baskets. Default: 0.2."""
    shuffle: bool = False
    """Draw the test baskets at random. Default: the latest ones, where there are dates."""
    seed: int = 0
    """Settles which item of a basket is hidden, and a random draw of baskets."""
    top_items: int | None = None
    """Learn rules among this many of the most frequent items. Default: all."""
    min_count: int | None = None
    """Fewest baskets for a rule. Default: one in 4,000 of those learnt from, from 2 to 10."""
    max_size: int = 2
    """Most items in a rule."""
    min_confidence: float | str | None = None
    """Smallest confidence of a rule."""
    min_lift: float | str | None = None
    """Smallest lift of a rule."""
    by: str = field(default="score", metadata={"metavar": "MEASURE"})
    """The measure that ranks the suggestions, as in recommend."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require(self, "n")
        _require(self, "seed", least=0)
        _require(self, "max_size", least=2)
        self._check(_inner_share, "test_share")
        self._at_most_one(("test", "test_share"), "choose the test baskets")
        if self.test is not None and self.shuffle:
            raise BasketryError(f"Give {option('test')} or {option('shuffle', True)}, not both.")


def _require(options: Any, name: str, least: int = 1) -> None:
    object.__setattr__(options, name, whole_number(name, getattr(options, name), least))


def _inner_share(name: str, value: Any) -> float:
    if (result := share(name, value)) in (0, 1):
        raise BasketryError(f"{option(name)} must be above 0 and below 1, not {value!r}.")
    return result


def _names(name: str, value: Any) -> tuple[Any, ...]:
    names = several(value)
    if not names or not all(str(each).strip() for each in names):
        raise BasketryError(f"{option(name)} is blank. Name something, or leave the option out.")
    return names
