"""What a measure is, and the counts that its formula is given."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from basketry.runtime.arrays import Counts, Floats


class Measure(NamedTuple):
    name: str
    formula: str
    range: str
    meaning: str
    smaller_is_better: bool
    #: How arules' value differs from the published definition, which is the one followed here.
    departure: str
    #: Gives NaN where the formula is 0/0, and infinity where only its divisor is 0.
    compute: Callable[[Any], Floats]


def measure(
    formula: str, range: str, *, smaller_is_better: bool = False, departure: str = ""
) -> Callable[[Callable[[Any], Floats]], Measure]:
    """Make a measure of a function. Its name is the column's, and its docstring the meaning."""

    def described(compute: Callable[[Any], Floats]) -> Measure:
        name, meaning = compute.__name__.removesuffix("_"), compute.__doc__ or ""
        return Measure(name, formula, range, meaning, smaller_is_better, departure, compute)

    return described


@dataclass(frozen=True)
class Cells:
    """Each rule's two-by-two table of baskets. ``n10`` has the antecedent and not the consequent.

    The cells are floats, in which a product of two counts is exact up to 94 million baskets. So a
    formula that ends in one division gives a value that passes a threshold which it is exactly on.
    """

    both: Counts
    left: Counts
    right: Counts
    n: int

    @cached_property
    def a(self) -> Floats:
        return self.left.astype(np.float64)

    @cached_property
    def c(self) -> Floats:
        return self.right.astype(np.float64)

    @cached_property
    def n11(self) -> Floats:
        return self.both.astype(np.float64)

    @cached_property
    def n10(self) -> Floats:
        return self.a - self.n11

    @cached_property
    def n01(self) -> Floats:
        return self.c - self.n11

    @cached_property
    def n00(self) -> Floats:
        return self.n - self.a - self.n01

    @cached_property
    def d(self) -> Floats:
        """n times the baskets that the sides share beyond what independence gives."""
        return self.n * self.n11 - self.a * self.c

    def usual(self, name: str) -> Floats:
        """One of the measures that mining itself computes."""
        from basketry.measures import core

        values: Floats = core.evaluate([name], self.both, self.left, self.right, self.n)[0]
        return values
