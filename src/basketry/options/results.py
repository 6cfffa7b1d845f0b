"""The options of what is done with rules. Each docstring is also the command line's help."""

from dataclasses import dataclass
from typing import Literal, get_args

from basketry.errors import BasketryError, option
from basketry.options.checks import one_of, share, whole_number

Test = Literal["basket_size", "fisher", "chi_squared"]
Correction = Literal["holm", "bonferroni", "bh", "none"]


@dataclass(frozen=True, kw_only=True)
class SignificanceOptions:
    """How to tell rules from chance."""

    alpha: float | str = 0.05
    """The largest adjusted p-value that passes."""
    test: Test = "basket_size"
    """The test. Only basket_size allows for big baskets holding more of everything."""
    correction: Correction = "holm"
    """The correction for testing many rules. bh is Benjamini-Hochberg."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "alpha", probability("alpha", self.alpha))
        one_of("test", self.test, get_args(Test))
        one_of("correction", self.correction, get_args(Correction))


@dataclass(frozen=True, kw_only=True)
class RecommendOptions:
    """How many items to suggest, and how to rank them."""

    n: int = 5
    """The most items to suggest for a basket."""
    by: str = "score"
    """The measure of the best rule that offers an item. score favours sure, particular rules."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole_number("n", self.n))


def probability(name: str, value: float | str) -> float:
    """A share that is neither 0 nor 1."""
    if (result := share(name, value)) in (0, 1):
        raise BasketryError(f"{option(name)} must be above 0 and below 1, not {value!r}.")
    return result
