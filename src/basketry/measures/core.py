"""The measures that every table of rules has, compiled, so that mining can filter on them too.

Each takes the baskets with both sides, with the antecedent, with the consequent, and all baskets.
A ratio is one division of exact integers, so a value that is exactly on a threshold passes.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from basketry.runtime.arrays import Counts, Floats
from basketry.runtime.jit import kernel, step
from basketry.runtime.parallel import in_parallel

NAMES = "support", "confidence", "lift", "leverage", "conviction", "phi"

#: Up to this many baskets, a float holds any product of two counts exactly.
_EXACT = math.isqrt(1 << 53)
_BLOCK = 1 << 20


def evaluate(
    names: Sequence[str], both: Counts, left: Counts, right: Counts, n: int
) -> list[Floats]:
    """The values of each of the named measures."""
    out = {name: np.empty(len(both)) for name in names}

    def fill(task: tuple[slice, str]) -> None:
        rows, name = task
        _evaluate(NAMES.index(name), both[rows], left[rows], right[rows], n, out[name][rows])

    spans = [slice(start, start + _BLOCK) for start in range(0, len(both), _BLOCK)]
    in_parallel(fill, product(spans, names), "Measuring rules")
    return list(out.values())


@step
def confidence(both: int, left: int) -> float:
    return both / left


@step
def lift(both: int, left: int, right: int, n: int) -> float:
    return _ratio(both, n, left, right, n)


@step
def leverage(both: int, left: int, right: int, n: int) -> float:
    return _excess(both, left, right, n) / (float(n) * n)


@step
def _ratio(a: int, b: int, c: int, d: int, n: int) -> float:
    """``(a * b) / (c * d)``, for counts up to n."""
    if n > _EXACT and a and b and c and d:  # Cancel, so that a simple ratio still comes out exact.
        common = math.gcd(a, c)
        a, c = a // common, c // common
        common = math.gcd(a, d)
        a, d = a // common, d // common
        common = math.gcd(b, c)
        b, c = b // common, c // common
        common = math.gcd(b, d)
        b, d = b // common, d // common
    return (float(a) * b) / (float(c) * d)


@step
def _excess(both: int, left: int, right: int, n: int) -> float:
    """``both * n - left * right``, whose terms may pass 2**63 and nearly cancel."""
    rough = float(both) * n - float(left) * right
    # Integers wrap, so their difference is right whenever it fits.
    return float(both * n - left * right) if abs(rough) < 2.0**62 else rough


@kernel
def _evaluate(which: int, both: Counts, left: Counts, right: Counts, n: int, out: Floats) -> None:
    if which == 0:
        for row in range(len(out)):
            out[row] = both[row] / n
    elif which == 1:
        for row in range(len(out)):
            out[row] = confidence(both[row], left[row])
    elif which == 2:
        for row in range(len(out)):
            out[row] = lift(both[row], left[row], right[row], n)
    elif which == 3:
        for row in range(len(out)):
            out[row] = leverage(both[row], left[row], right[row], n)
    elif which == 4:  # Infinite if the rule never fails; undefined if it could not have.
        for row in range(len(out)):
            out[row] = _ratio(left[row], n - right[row], n, left[row] - both[row], n)
    else:  # Undefined if a side is in every basket.
        for row in range(len(out)):
            a, c = left[row], right[row]
            spread = (float(a) * (n - a)) * (float(c) * (n - c))
            out[row] = _excess(both[row], a, c, n) / math.sqrt(spread)
