"""Measures of how well the antecedent predicts the consequent. Reversing a rule changes them."""

# NumPy types the results of its functions as Any.
# mypy: disable-error-code="no-any-return"

import numpy as np

from basketry.measures import intervals
from basketry.measures.formulas import symmetric
from basketry.measures.formulas.measure import Cells, measure
from basketry.runtime.arrays import Floats


@measure("n11 / A - C / N", "-1 to 1")
def added_value(t: Cells) -> Floats:
    """How far the confidence is above the consequent's share of all baskets."""
    return t.d / (t.a * t.n)


centered_confidence = added_value._replace(
    name="centered_confidence", meaning="Another name for added_value."
)


@measure(
    "(n11 / A + n00 / (N - A)) / 2",
    "0 to 1",
    departure="It gives 1 - n10 (1 / A + 1 / C) / N, which is near 1 for every rule.",
)
def casual_confidence(t: Cells) -> Floats:
    """Causal confidence: the mean confidence of the rule, and of it with both sides negated."""
    return (t.n11 * (t.n - t.a) + t.n00 * t.a) / (2 * t.a * (t.n - t.a))


@measure("D / (A (N - C))", "-∞ to 1")
def certainty(t: Cells) -> Floats:
    """The part of the doubt about the consequent that the antecedent removes."""
    return t.d / (t.a * (t.n - t.c))


@measure("(n11 - n10) / A", "-1 to 1")
def confirmed_confidence(t: Cells) -> Floats:
    """The confidence, less the share of the antecedent's baskets where the rule fails."""
    return (t.n11 - t.n10) / t.a


@measure("(n11 - n10) / n11", "-∞ to 1")
def counterexample(t: Cells) -> Floats:
    """One, less the rule's failures for each of its successes."""
    return (t.n11 - t.n10) / t.n11


@measure("n11 / A - n01 / (N - A)", "-1 to 1")
def doc(t: Cells) -> Floats:
    """Difference of confidence: the consequent's share with the antecedent, less that without."""
    return t.d / (t.a * (t.n - t.a))


@measure("2 D² / (N² A (N - A))", "0 to 0.5")
def gini(t: Cells) -> Floats:
    """The fall in the consequent's Gini impurity when baskets are split by the antecedent."""
    return 2 * t.d**2 / (t.a * (t.n - t.a) * float(t.n) ** 2)


@measure("-D / √(N A (N - C))", "-∞ to ∞", smaller_is_better=True)
def implication_index(t: Cells) -> Floats:
    """The rule's failures beyond those expected, in standard deviations."""
    return -t.d / np.sqrt(t.n * t.a * (t.n - t.c))


@measure("log10((n11 + 1) (N - A + 2) / ((n01 + 1) (A + 2)))", "-∞ to ∞")
def importance(t: Cells) -> Floats:
    """The logarithm of the relative risk, smoothed so that it is always finite."""
    return np.log10((t.n11 + 1) * (t.n - t.a + 2) / ((t.n01 + 1) * (t.a + 2)))


@measure("(max(n11, n10) + max(n01, n00) - M) / (N - M), M = max(C, N - C)", "0 to 1")
def lambda_(t: Cells) -> Floats:
    """The share of wrong guesses at the consequent that knowing the antecedent saves."""
    blind = np.maximum(t.c, t.n - t.c)
    return (np.maximum(t.n11, t.n10) + np.maximum(t.n01, t.n00) - blind) / (t.n - blind)


@measure("(n11 + 1) / (A + 2)", "0 to 1")
def laplace(t: Cells) -> Floats:
    """The confidence, drawn towards a half where there are few baskets."""
    return (t.n11 + 1) / (t.a + 2)


@measure("(n11 - n10) / C", "-∞ to 1", departure="It gives n11 / C, which ignores the failures.")
def least_contradiction(t: Cells) -> Floats:
    """Successes less failures, for each basket with the consequent."""
    return (t.n11 - t.n10) / t.c


@measure("n10 / N", "0 to 1", smaller_is_better=True)
def ralambondrainy(t: Cells) -> Floats:
    """The share of all baskets where the rule fails."""
    return t.n10 / t.n


@measure("n11 (N - A) / (n01 A)", "0 to ∞")
def relative_risk(t: Cells) -> Floats:
    """How many times as likely the consequent is with the antecedent as without it."""
    return t.n11 * (t.n - t.a) / (t.n01 * t.a)


@measure("n11² / (N A)", "0 to 1")
def rule_power_factor(t: Cells) -> Floats:
    """Support times confidence."""
    return t.n11**2 / (t.n * t.a)


@measure("n11 / n10", "0 to ∞")
def sebag(t: Cells) -> Floats:
    """The rule's successes for each of its failures."""
    return t.n11 / t.n10


@measure("D / max(n11 (N - A), n01 A)", "-1 to 1")
def zhangs_metric(t: Cells) -> Floats:
    """1 if the consequent comes only with the antecedent, -1 if never, 0 if independent."""
    return t.d / np.maximum(t.n11 * (t.n - t.a), t.n01 * t.a)


@measure("(the low end of the 95% interval of confidence) times cosine", "0 to 1")
def score(t: Cells) -> Floats:
    """What recommend ranks by. It favours rules that are sure, and particular to their items."""
    return intervals.for_confidence(t, 0.95)[0] * symmetric.cosine.compute(t)
