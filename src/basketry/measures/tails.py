"""How unlikely a count is in a table of baskets whose margins are fixed.

Such a table has one degree of freedom: when the count rises, the first half of its cells rise with
it and the second half fall. The tail is Skovgaard's double saddlepoint, with his second continuity
correction. It follows Fisher's test where both apply, and also takes any expected count.
"""

import math

import numpy as np

from basketry.runtime.arrays import Floats
from basketry.runtime.jit import kernel, step

#: The saddlepoint is 0/0 at the mean. Nearer than this many standard deviations, p is given as 1.
_NEAR = 0.1
#: Past this, ``erfc`` underflows and Mills' ratio is exact to six digits.
_FAR = 35.0


def log_tails(cells: Floats, excess: Floats) -> Floats:
    """The log p-value of each row of ``cells``, whose first cell is ``excess`` above expected."""
    out = np.empty(len(excess))
    _log_tails(np.ascontiguousarray(cells, np.float64), np.ascontiguousarray(excess), out)
    return out


@step
def log_tail(cells: Floats, excess: float) -> float:
    if not excess > 0.5:
        return 0.0
    deviance = log_odds = log_product = information = 0.0
    for at in range(len(cells)):
        sign = 1.0 if 2 * at < len(cells) else -1.0
        seen, expected = cells[at] - sign * 0.5, cells[at] - sign * excess
        if expected <= 0:
            return 0.0
        ratio = math.log1p((seen - expected) / expected)
        deviance += 2 * seen * ratio
        log_odds += sign * ratio
        log_product += ratio
        information += 1 / expected
    if deviance < _NEAR**2:
        return 0.0
    root = math.sqrt(deviance)
    log_sinh = log_odds / 2 + math.log1p(-math.exp(-log_odds))
    z = root + (log_sinh + (log_product - math.log(information * deviance)) / 2) / root
    if z > _FAR:
        return -z * z / 2 - math.log((z + 1 / z) * math.sqrt(2 * math.pi))
    return math.log(math.erfc(z / math.sqrt(2)) / 2)


@kernel
def _log_tails(cells: Floats, excess: Floats, out: Floats) -> None:
    for row in range(len(out)):
        out[row] = log_tail(cells[row], excess[row])
