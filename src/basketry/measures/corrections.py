"""Corrections for testing many rules at once. All in logs: a family can exceed any float."""

import math
from typing import get_args

import numpy as np

from basketry.options.checks import one_of
from basketry.options.results import Correction
from basketry.runtime.arrays import Floats


def log_adjusted(log_p: Floats, log_family: float, correction: str) -> Floats:
    """The logs of adjusted p-values, for some of a family of ``exp(log_family)`` tests.

    The tests that are not given count as having p = 1, so no value is too small.
    """
    if one_of("correction", correction, get_args(Correction)) == "none" or not len(log_p):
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
