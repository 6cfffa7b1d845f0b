"""The baskets that two independent sides share: the distribution behind Fisher's exact test.

One probability is found in logs, and its neighbours by ratios. SciPy takes microseconds to
milliseconds for each tail, and gives 0 for those below 1e-308, which a correction must tell apart.
"""

import math

import numpy as np

from basketry.runtime.arrays import Counts, Floats
from basketry.runtime.jit import kernel, step
from basketry.runtime.parallel import over_blocks

#: A term this much smaller than the sum so far no longer changes a float.
_NEGLIGIBLE = 2.0**-56
#: A tail this close to the level of a quantile is on it, but for rounding.
_TIE = 1e-12


def log_at_least(both: Counts, left: Counts, right: Counts, n: int) -> Floats:
    """The log of the chance that the sides share ``both`` baskets or more."""
    out = np.empty(len(both))

    def block(start: int, end: int) -> None:
        part = slice(start, end)
        _log_tails(both[part], left[part], right[part], n, out[part])

    over_blocks(block, len(out), "Testing rules")
    return out


def quantile(level: float, left: Counts, right: Counts, n: int) -> Floats:
    """The smallest count that chance stays within with this high probability."""
    out = np.empty(len(left))
    _quantiles((1 - level) * (1 + _TIE), left, right, n, out)
    return out


@step
def _stirling_rest(k: float) -> float:
    """``ln(k!) - (k ln k - k)``, which stays small where ``ln(k!)`` would lose digits."""
    if k < 32:
        return math.lgamma(k + 1) - k * math.log(max(k, 1.0)) + k
    over = 1 / (k * k)
    return math.log(2 * math.pi * k) / 2 + (1 / 12 - (1 / 360 - over / 1260) * over) / k


@step
def _log_exactly(k: float, a: float, c: float, n: float) -> float:
    """The log of the chance of exactly k, where more than one count is possible."""
    excess, total = (k * n - a * c) / n, -_stirling_rest(n)
    for margin in (a, c, n - a, n - c):
        total += _stirling_rest(margin)
    for cell, above, expected in (
        (k, excess, a * c / n),
        (a - k, -excess, a * (n - c) / n),
        (c - k, -excess, (n - a) * c / n),
        (n - a - c + k, excess, (n - a) * (n - c) / n),
    ):
        if cell > 0:
            total -= cell * math.log1p(above / expected) + _stirling_rest(cell)
    return total


@step
def _next_over_this(k: float, a: float, c: float, n: float) -> float:
    return (a - k) * (c - k) / ((k + 1) * (n - a - c + k + 1))


@step
def _tail_over_first(k: float, a: float, c: float, n: float) -> float:
    """The chance of k or more, over that of exactly k."""
    term = total = 1.0
    while term > total * _NEGLIGIBLE:
        term *= _next_over_this(k, a, c, n)
        total, k = total + term, k + 1
    return total


@kernel
def _log_tails(both: Counts, left: Counts, right: Counts, baskets: int, out: Floats) -> None:
    for row in range(len(out)):
        k, a, c, n = float(both[row]), float(left[row]), float(right[row]), float(baskets)
        if k <= max(0.0, a + c - n):
            out[row] = 0.0
            continue
        # Sum the shorter tail. Sharing fewer than k is sharing many with the consequent's absence.
        below = k * n <= a * c
        if below:
            k, c = a - k + 1, n - c
        tail = _log_exactly(k, a, c, n) + math.log(_tail_over_first(k, a, c, n))
        out[row] = math.log1p(-math.exp(tail)) if below else tail


@kernel
def _quantiles(beyond: float, left: Counts, right: Counts, baskets: int, out: Floats) -> None:
    for row in range(len(out)):
        a, c, n = float(left[row]), float(right[row]), float(baskets)
        k = min(a, c)
        if k > max(0.0, a + c - n):
            # By Bernstein's inequality this is past the quantile. From there, walk down.
            spread = a * c / n * (1 - a / n) * (1 - c / n) * -math.log(beyond)
            k = min(k, float(math.ceil(a * c / n + 2 * math.sqrt(spread) - math.log(beyond))))
            exactly = math.exp(_log_exactly(k, a, c, n))
            at_least = exactly * _tail_over_first(k, a, c, n)
            while at_least <= beyond:
                k -= 1
                exactly /= _next_over_this(k, a, c, n)
                at_least += exactly
        out[row] = k
