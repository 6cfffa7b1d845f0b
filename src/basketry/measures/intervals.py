"""Where a rule's confidence and lift lie among all the baskets that these are a sample of."""

from statistics import NormalDist

import numpy as np

from basketry.measures.formulas.measure import Cells
from basketry.runtime.arrays import Floats

NAMES = "confidence_low", "confidence_high", "lift_low", "lift_high"


def for_confidence(t: Cells, level: float) -> tuple[Floats, Floats]:
    """Wilson's score interval, in a form whose ends are exactly 0 and 1 where they should be."""
    z = _deviations(level)
    reach = z * z / 2 + z * np.sqrt(t.n11 * t.n10 / t.a + z * z / 4)
    return t.n11**2 / (t.a * (t.n11 + reach)), 1 - t.n10**2 / (t.a * (t.n10 + reach))


def for_lift(t: Cells, level: float) -> tuple[Floats, Floats]:
    """The delta method on the log of lift, widened where needed to hold the lift itself.

    Half a basket is added to each cell, as for an odds ratio. Without it, a rule that held in its
    only basket would look as sure as its consequent's share.
    """
    both, a, c, n = t.n11 + 0.5, t.a + 1, t.c + 1, t.n + 2
    variance = 1 / both - 1 / a - 1 / c + 2 * both / (a * c) - 1 / n
    centre, factor = both * n / (a * c), np.exp(_deviations(level) * np.sqrt(variance))
    lift = t.usual("lift")
    return np.minimum(centre / factor, lift), np.maximum(centre * factor, lift)


def _deviations(level: float) -> float:
    return -NormalDist().inv_cdf((1 - level) / 2)
