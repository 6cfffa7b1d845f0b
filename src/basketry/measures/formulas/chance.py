"""Measures of how far a rule's counts are from what chance would give."""

# NumPy types the results of its functions as Any.
# mypy: disable-error-code="no-any-return"

from importlib import import_module
from typing import Any

import numpy as np

from basketry.measures.formulas.measure import Cells, measure
from basketry.runtime.arrays import Floats


def _hypergeometric() -> Any:
    """Loaded on first use, so that listing the measures costs no Numba."""
    return import_module("basketry.measures.hypergeometric")


def _nats(count: Floats, ratio: Floats) -> Floats:
    """``count * ln(ratio)``, and its limit of 0 where the count is 0."""
    return np.where(count > 0, count * np.log(ratio), 0)


def _information(t: Cells, with_consequent: Floats, without: Floats) -> Floats:
    """What some of the baskets tell of the consequent, summed over those baskets."""
    all_of_them = with_consequent + without
    told = _nats(with_consequent, t.n * with_consequent / (all_of_them * t.c))
    told += _nats(without, t.n * without / (all_of_them * (t.n - t.c)))
    return np.maximum(told, 0)


@measure("N phi²", "0 to N")
def chi_squared(t: Cells) -> Floats:
    """Pearson's statistic for the independence of the sides, with no continuity correction."""
    return t.n * t.usual("phi") ** 2


@measure("P(X ≥ n11)", "0 to 1", smaller_is_better=True)
def fishers_exact_test(t: Cells) -> Floats:
    """The one-sided p-value of Fisher's exact test, before any correction."""
    return np.exp(_hypergeometric().log_at_least(t.both, t.left, t.right, t.n))


@measure("P(X < n11)", "0 to 1")
def hyper_confidence(t: Cells) -> Floats:
    """The chance that independent sides would share fewer baskets."""
    return 0 - np.expm1(_hypergeometric().log_at_least(t.both, t.left, t.right, t.n))


@measure("n11 / (the 99th percentile of X)", "0 to ∞")
def hyper_lift(t: Cells) -> Floats:
    """A lift that compares with a high count by chance, where lift compares with the mean."""
    return t.n11 / _hypergeometric().quantile(0.99, t.left, t.right, t.n)


@measure("(n11 ln(N n11 / (A C)) + n10 ln(N n10 / (A (N - C)))) / N", "0 to 1")
def j_measure(t: Cells) -> Floats:
    """The information that the rule gives about the consequent, in nats a basket."""
    return _information(t, t.n11, t.n10) / t.n


@measure("D / √(N A C)", "-∞ to ∞")
def lerman(t: Cells) -> Floats:
    """The baskets with both sides beyond those expected, in standard deviations."""
    return t.d / np.sqrt(t.n * t.a * t.c)


@measure("I(antecedent; consequent) / min(H(antecedent), H(consequent))", "0 to 1")
def mutual_information(t: Cells) -> Floats:
    """The information that the sides share, as a part of the smaller of their entropies."""
    shared = _information(t, t.n11, t.n10) + _information(t, t.n01, t.n00)
    rarest = np.minimum.reduce([t.a, t.c, t.n - t.a, t.n - t.c])
    entropy = _nats(rarest, t.n / rarest) + _nats(t.n - rarest, t.n / (t.n - rarest))
    return np.minimum(shared, entropy) / entropy
