"""The largest f that gives at most so many results."""

import bisect
from collections.abc import Iterator

from basketry.forecasting.curve import Curve, count, trace
from basketry.planning.plan import Plan
from basketry.runtime.pieces import Overflow

#: How many times the budget the next try aims at, so that one try is usually enough.
_AIM = 2


def largest_fitting(plan: Plan, budget: int) -> int:
    """0 if even one item gives more. Raises ``Overflow`` if the answer is out of reach."""
    *_, (f, _) = narrowing(plan, budget)
    return f


def narrowing(
    plan: Plan, budget: int, limit: int | None = None
) -> Iterator[tuple[int, int | None]]:
    """Ever larger f that fit, each with its number of results if known. The last is the answer."""
    top = plan.top_items
    # Rarer items than a fixed threshold add nothing, so all of them fit if the others do.
    useful = top if plan.fixed_count is None else int((plan.thresholds >= plan.min_count).sum())
    low, high = min(useful, _largest_within(plan, budget)), useful + 1
    results: int | None = None
    unknown: Overflow | None = None
    while True:
        yield (top if low == useful else low), results
        if low + 1 == high:
            if unknown is not None and low < useful:
                raise unknown
            return
        if high <= useful:
            f = (low + high) // 2 if unknown or plan.options.kind != "all" else high - 1
        else:
            f = min(useful, _next_try(plan, low, results, budget))
        try:
            fits, found, over = _try(plan.at(f), budget, limit)
        except Overflow as overflow:
            high, unknown = f, overflow
            continue
        if fits >= low:
            low, results = fits, found
        if over is not None:
            high, unknown = max(over, low + 1), None


def _try(plan: Plan, budget: int, limit: int | None) -> tuple[int, int, int | None]:
    """The largest f shown to fit with its results, and the smallest shown not to."""
    if plan.options.kind != "all":  # What is closed or maximal changes with f: there is no curve.
        results = count(plan, limit)
        return (plan.top_items, results, None) if results <= budget else (-1, 0, plan.top_items)
    curve = Curve.of(plan)
    # A count that stops early settles no f if items are named, so that one may go further.
    trace(plan, curve, 8 * budget if plan.named else budget, limit)
    totals = curve.totals()
    over = bisect.bisect_right(totals, budget)
    fits = min(over - 1, curve.settled)
    return fits, totals[fits], over if over < len(totals) else None


def _next_try(plan: Plan, f: int, results: int | None, budget: int) -> int:
    """Where the results would pass the budget if they kept their share of the bound."""
    share = 1.0 if results is None else max(results, 1) / max(budget, 1)
    guess = _largest_within(plan, max(plan.bound(f), budget) * int(16 * _AIM / share) // 16)
    # A threshold that falls with f, and sets of any size, can multiply the work at each step.
    gentle = plan.fixed_count is None and plan.max_size != 2
    return max(f + 1 + f // 4, min(guess, f + 1 + f // 4 if gentle else 4 * f + 8))


def _largest_within(plan: Plan, most: int) -> int:
    """The largest f whose bound is at most ``most``."""
    high = 1
    while high < plan.top_items and plan.bound(high) <= most:
        high *= 2
    return bisect.bisect_right(range(1, min(high, plan.top_items) + 1), most, key=plan.bound)
