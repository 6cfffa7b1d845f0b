"""Measures of how closely two sides go together. Reversing a rule leaves them as they are."""

# NumPy types the results of its functions as Any.
# mypy: disable-error-code="no-any-return"

import numpy as np

from basketry.measures.formulas.measure import Cells, measure
from basketry.runtime.arrays import Floats


def _agreeing_by_chance(t: Cells) -> Floats:
    """n times the baskets that would hold both sides or neither, if the sides were independent."""
    return t.a * t.c + (t.n - t.a) * (t.n - t.c)


@measure(
    "(n11 + n00) / N", "0 to 1", departure="It gives (A + C - 2 n10) / N, which can be negative."
)
def casual_support(t: Cells) -> Floats:
    """Causal support: the share of all baskets that hold both sides or neither."""
    return (t.n11 + t.n00) / t.n


@measure(
    "(n11 + n00) (N² - E) / ((n10 + n01) E), E = A C + (N - A) (N - C)",
    "0 to ∞",
    departure="Its value is not 1 for independent sides: in Groceries it is in the thousands.",
)
def collective_strength(t: Cells) -> Floats:
    """The odds that a basket holds both sides or neither, over the same odds by chance."""
    chance = _agreeing_by_chance(t)
    return (t.n11 + t.n00) * (t.n**2 - chance) / ((t.n10 + t.n01) * chance)


@measure("n11 / √(A C)", "0 to 1")
def cosine(t: Cells) -> Floats:
    """The geometric mean of the confidence in both directions."""
    return t.n11 / np.sqrt(t.a * t.c)


@measure("abs(A - C) / (A + C - n11)", "0 to 1", smaller_is_better=True)
def imbalance(t: Cells) -> Floats:
    """How unequal the sides are in frequency. Read it beside kulczynski."""
    return np.abs(t.a - t.c) / (t.a + t.n01)


@measure("n11 / (A + C - n11)", "0 to 1")
def jaccard(t: Cells) -> Floats:
    """Of the baskets with either side, the share that hold both."""
    return t.n11 / (t.a + t.n01)


@measure("2 D / (A (N - C) + C (N - A))", "-1 to 1")
def kappa(t: Cells) -> Floats:
    """Cohen's agreement between the sides, beyond what chance gives."""
    return 2 * t.d / (t.n**2 - _agreeing_by_chance(t))


@measure("(n11 / A + n11 / C) / 2", "0 to 1")
def kulczynski(t: Cells) -> Floats:
    """The mean of the confidence in both directions."""
    return t.n11 * (t.a + t.c) / (2 * t.a * t.c)


@measure("n11 / min(A, C)", "0 to 1")
def maxconfidence(t: Cells) -> Floats:
    """The confidence in the stronger direction."""
    return t.n11 / np.minimum(t.a, t.c)


@measure("n11 n00 / (n10 n01)", "0 to ∞")
def odds_ratio(t: Cells) -> Floats:
    """The odds of one side in baskets with the other, over its odds in baskets without."""
    return t.n11 * t.n00 / (t.n10 * t.n01)


@measure("abs(D) / (abs(D) + N m), m = min(n10, n01) if D > 0, else min(n11, n00)", "0 to 1")
def rld(t: Cells) -> Floats:
    """Relative linkage disequilibrium: the way from independence to the farthest table."""
    room = np.where(t.d > 0, np.minimum(t.n10, t.n01), np.minimum(t.n11, t.n00))
    return np.abs(t.d) / (np.abs(t.d) + t.n * room)


@measure("(n11 - L) / (min(A, C) - L), L = max(1, A + C - N)", "0 to 1")
def std_lift(t: Cells) -> Floats:
    """Where the lift lies between the least and the most that the sides' counts allow."""
    least = np.maximum(np.minimum(t.n11, 1), t.a + t.c - t.n)
    return (t.n11 - least) / (np.minimum(t.a, t.c) - least)


@measure("D / (A C)", "-1 to ∞")
def varying_liaison(t: Cells) -> Floats:
    """The lift, less 1."""
    return t.d / (t.a * t.c)


@measure("(n11 n00 - n10 n01) / (n11 n00 + n10 n01)", "-1 to 1")
def yule_q(t: Cells) -> Floats:
    """The odds ratio, on a scale where independence is 0."""
    return t.d / (t.n11 * t.n00 + t.n10 * t.n01)


@measure("(√(n11 n00) - √(n10 n01)) / (√(n11 n00) + √(n10 n01))", "-1 to 1")
def yule_y(t: Cells) -> Floats:
    """The square root of the odds ratio, on a scale where independence is 0."""
    agreeing, differing = np.sqrt(t.n11 * t.n00), np.sqrt(t.n10 * t.n01)
    return (agreeing - differing) / (agreeing + differing)
