"""Count the rules of a plan for as long as allowed, and keep what is known when that ends."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry.errors import TooManyResults, option
from basketry.forecasting.budget import narrowing
from basketry.forecasting.curve import Curve, count, is_nested
from basketry.forecasting.quick import lower_bound
from basketry.planning.plan import Plan
from basketry.planning.run import most_rows
from basketry.runtime.pieces import Overflow
from basketry.runtime.progress import OutOfTime, deadline

#: The sets that a count may hold at once grow with its time limit: about a gigabyte for 10 s.
_SETS_A_SECOND = 1 << 20


@dataclass
class Tally:
    #: Under a budget, the plan at the largest f that is known to fit.
    plan: Plan
    #: Whether that is the f which mining would use.
    chosen: bool
    #: The number of rules at each f from 1, as far as they are all known.
    curve: NDArray[Any] = field(default_factory=lambda: np.empty(0, object))
    #: The number of rules of the plan.
    total: int | None = None
    #: The plan gives at least this many.
    found: int = 0
    #: Why counting ended early, as a sentence.
    stopped: str | None = None

    @property
    def exact(self) -> int | None:
        return self.total if self.chosen else None


def uncounted(plan: Plan) -> Tally:
    """What is known with no counting at all."""
    if plan.budget is None:
        return Tally(plan, chosen=True)
    f, _ = next(narrowing(plan, plan.budget))
    return Tally(plan.at(f), chosen=f == plan.top_items)


def counted(plan: Plan, seconds: float | None) -> Tally:
    tally = uncounted(plan)
    with _for_at_most(seconds, tally) as limit:
        if plan.budget is not None:
            for f, rules in narrowing(plan, plan.budget, limit):
                tally.plan, tally.total, tally.found = plan.at(f), rules, rules or 0
            tally.chosen = True
        _trace(tally, limit)
    if tally.total is None:
        tally.found = max(tally.found, lower_bound(tally.plan))
    return tally


def count_each(tally: Tally, seconds: float | None) -> None:
    """Fill in the curve of closed or maximal sets, which takes one count for each f."""
    with _for_at_most(seconds, tally) as limit:
        for f in range(1, tally.plan.top_items + 1):
            tally.curve = np.append(tally.curve, np.array(count(tally.plan.at(f), limit), object))


def _trace(tally: Tally, limit: int) -> None:
    curve = Curve(tally.plan)
    try:
        curve.fill(limit)
        tally.total = curve.found
    finally:
        tally.found = max(tally.found, curve.found)
        if is_nested(tally.plan):
            tally.curve = curve.totals()[1 : curve.settled + 1]


@contextmanager
def _for_at_most(seconds: float | None, tally: Tally) -> Iterator[int]:
    """Gives the most sets to hold at once."""
    smaller = f"lower {option('top_items')} or {option('max_size')}"
    try:
        with nullcontext() if seconds is None else deadline(seconds):
            yield int(min(most_rows(), max(seconds or math.inf, 8) * _SETS_A_SECOND))
    except OutOfTime:
        tally.stopped = (
            f"Counting stopped at the time limit of {seconds:g} s. "
            f"Raise {option('time_limit')}, or {smaller}."
        )
    except (Overflow, TooManyResults):
        tally.stopped = (
            "Counting stopped, as there are too many frequent sets to go through. "
            f"Raise {option('min_count')} or {option('time_limit')}, or {smaller}."
        )
