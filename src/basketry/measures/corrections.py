"""Corrections for testing many rules at once. All in logs: a family can exceed any float."""

import math

import numpy as np
from numpy.typing import ArrayLike

from basketry.options.checks import one_of
from basketry.runtime.arrays import Floats

CORRECTIONS = "holm", "bonferroni", "bh", "none"


def log_adjusted(log_p: Floats, log_family: float, correction: str) -> Floats:
    """The logs of adjusted p-values, for some of a family of ``exp(log_family)`` tests.

    The tests that are not given count as having p = 1, so no value is too small.
    """
    if one_of("correction", correction, CORRECTIONS) == "none" or not len(log_p):
        return log_p
    log_family = max(log_family, math.log(len(log_p)))
    adjusted: Floats = np.minimum(log_p + log_family, 0)
    if correction == "bonferroni":
        return adjusted
    order = np.argsort(log_p)
    scaled, before = log_p[order] + log_family, np.arange(len(log_p))
    if correction == "holm":
        steps = np.maximum.accumulate(scaled + np.log1p(-before * math.exp(-log_family)))
    else:
        steps = np.minimum.accumulate((scaled - np.log(before + 1))[::-1])[::-1]
    adjusted[order] = np.minimum(steps, 0)
    return adjusted


def adjusted(p: ArrayLike, family: int, correction: str = "holm") -> Floats:
    """Adjusted p-values, for some of a family of so many tests.

    >>> adjusted([0.01, 0.02], 4).round(2).tolist()
    [0.04, 0.06]
    """
    with np.errstate(divide="ignore"):
        log_p = np.log(np.asarray(p, np.float64))
    return np.exp(log_adjusted(log_p, math.log(max(family, 1)), correction))
