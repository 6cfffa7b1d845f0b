"""The columns that every table of rules has, and the plain shares and counts behind them."""

from basketry.measures.formulas.measure import Cells, measure
from basketry.runtime.arrays import Floats


@measure("n11 / N", "0 to 1")
def support(t: Cells) -> Floats:
    """The share of all baskets that hold both sides."""
    return t.usual("support")


@measure("n11 / A", "0 to 1")
def confidence(t: Cells) -> Floats:
    """Of the baskets with the antecedent, the share that also hold the consequent."""
    return t.usual("confidence")


@measure("N n11 / (A C)", "0 to ∞")
def lift(t: Cells) -> Floats:
    """How many times as often the sides are together as if they were independent."""
    return t.usual("lift")


@measure("D / N²", "-0.25 to 0.25")
def leverage(t: Cells) -> Floats:
    """The share of all baskets that hold both sides beyond what independence gives."""
    return t.usual("leverage")


@measure("A (N - C) / (N n10)", "0 to ∞")
def conviction(t: Cells) -> Floats:
    """How many times as often the rule would fail if the sides were independent."""
    return t.usual("conviction")


@measure("D / √(A C (N - A) (N - C))", "-1 to 1")
def phi(t: Cells) -> Floats:
    """The correlation between holding one side and holding the other."""
    return t.usual("phi")


@measure("A / N", "0 to 1")
def coverage(t: Cells) -> Floats:
    """The share of all baskets that hold the antecedent."""
    return t.a / t.n


@measure("C / N", "0 to 1")
def rhs_support(t: Cells) -> Floats:
    """The share of all baskets that hold the consequent."""
    return t.c / t.n


@measure("n11", "0 to N")
def n11(t: Cells) -> Floats:
    """Baskets with both sides."""
    return t.n11


@measure("A - n11", "0 to N", smaller_is_better=True)
def n10(t: Cells) -> Floats:
    """Baskets with the antecedent and without the consequent: those where the rule fails."""
    return t.n10


@measure("C - n11", "0 to N", smaller_is_better=True)
def n01(t: Cells) -> Floats:
    """Baskets with the consequent and without the antecedent."""
    return t.n01


@measure("N - A - C + n11", "0 to N")
def n00(t: Cells) -> Floats:
    """Baskets with neither side."""
    return t.n00
