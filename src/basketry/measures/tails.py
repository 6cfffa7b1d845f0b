"""How unlikely a count is in a table of baskets whose margins are fixed.

Such a table has one degree of freedom: when the count rises, the first half of its cells rise with
it and the second half fall. The tail is Skovgaard's double saddlepoint, with his second continuity
correction. It follows Fisher's test where both apply, and also takes any expected count.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from basketry.runtime.arrays import Floats
from basketry.runtime.jit import kernel, step

#: The saddlepoint is 0/0 at the mean. Nearer than this many standard deviations, p is given as 1.
_NEAR = 0.1
#: Past this, ``erfc`` underflows and Mills' ratio is exact to six digits.
_FAR = 35.0
_HALVINGS = 40


def two_by_two(both: ArrayLike, a: ArrayLike, b: ArrayLike, n: int) -> Floats:
    """The cells of pairs: the baskets of n that hold both, neither, only a and only b."""
    both = np.asarray(both, np.float64)
    only_a, only_b = np.subtract(a, both), np.subtract(b, both)
    return np.stack([both, n - both - only_a - only_b, only_a, only_b], axis=1)


def log_odds(cells: Floats) -> Floats:
    """The log odds ratio of each row; for eight cells, the difference between two of those."""
    rising, falling = np.split(np.log(np.maximum(cells, 1e-9)), 2, axis=1)
    return np.asarray(rising.sum(axis=1) - falling.sum(axis=1))


def beyond_odds(cells: Floats, allowed: Floats | float = 0.0) -> tuple[Floats, Floats]:
    """Test whether each row's ``log_odds`` is above what is ``allowed``.

    Returns the first cell's excess over its value at those odds, or 0, and the log p-value.
    """
    excess, log_p = np.empty((2, len(cells)))
    limits = np.zeros(len(cells)) + allowed
    _beyond_odds(np.ascontiguousarray(cells, np.float64), limits, excess, log_p)
    return excess, log_p


@step
def log_tail(cells: Floats, excess: float) -> float:
    if not excess > 0.5:
        return 0.0
    deviance = tilt = log_product = information = 0.0
    for at in range(len(cells)):
        sign = 1.0 if 2 * at < len(cells) else -1.0
        seen, expected = cells[at] - sign * 0.5, cells[at] - sign * excess
        if expected <= 0:
            return 0.0
        ratio = math.log1p((seen - expected) / expected)
        deviance += 2 * seen * ratio
        tilt += sign * ratio
        log_product += ratio
        information += 1 / expected
    if deviance < _NEAR**2:
        return 0.0
    root = math.sqrt(deviance)
    log_sinh = tilt / 2 + math.log1p(-math.exp(-tilt))
    z = root + (log_sinh + (log_product - math.log(information * deviance)) / 2) / root
    if z > _FAR:
        return -z * z / 2 - math.log((z + 1 / z) * math.sqrt(2 * math.pi))
    return math.log(math.erfc(z / math.sqrt(2)) / 2)


@kernel
def _beyond_odds(cells: Floats, allowed: Floats, excess: Floats, log_p: Floats) -> None:
    half = cells.shape[1] // 2
    for row in range(len(cells)):
        low, high, limit = 0.0, cells[row, 0], math.exp(allowed[row])
        for at in range(half):
            high = min(high, cells[row, at])
        for _ in range(_HALVINGS):
            middle, rising, falling = (low + high) / 2, 1.0, limit
            for at in range(half):
                rising *= cells[row, at] - middle
                falling *= cells[row, half + at] + middle
            low, high = (middle, high) if rising > falling else (low, middle)
        excess[row], log_p[row] = low, log_tail(cells[row], low)
