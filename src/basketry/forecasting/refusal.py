"""What to tell someone whose result cannot fit: how large it is, and options that would fit."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from basketry.errors import TooManyResults, on_command_line, option, options, readable
from basketry.forecasting import arithmetic, quick
from basketry.forecasting.budget import narrowing
from basketry.forecasting.curve import count, is_nested
from basketry.options.mining import ITEM_DIALS
from basketry.planning import plan as planning
from basketry.planning.plan import Plan
from basketry.planning.run import most_rows
from basketry.runtime.pieces import Overflow

#: Advice aims at no more results than this, which take seconds to list.
_COMFORTABLE = 10_000_000
_FITS_ON_A_DISK = 10**10
#: Options of which only one may be given.
_RIVALS = ITEM_DIALS, ("min_count", "min_support")

#: Options to change, and the results that they then give, or None if those were not counted.
_Advice = tuple[dict[str, Any], int | None]


def refusal(plan: Plan, overflow: Overflow) -> TooManyResults:
    room = most_rows()
    # The sides of rules from closed sets have to be counted one by one, which is much slower.
    budget = min(room // 2, _COMFORTABLE if is_nested(plan) else _COMFORTABLE // 16)
    searches = [_fewer_items]
    if plan.options.max_rules is None:  # A budget would spend any saving on more items.
        searches += [_smaller_sets, _higher_threshold, _closed_sets]
    advice = []
    for search in searches:
        best = None
        with quick.briefly():
            for best in search(plan, budget):  # noqa: B007 (each is better than the one before)
                pass
        if best is not None and best[1] not in (0, 1):
            advice.append(_worded(plan, *best))
    vague = f"a lower {option('top_items')} or {option('max_size')}, or a higher "
    lower, size = _size(plan, overflow, room)
    sentences = f"This {size}. Nothing was cut short."
    sentences += f" Try {'; or '.join(advice) or vague + option('min_count')}."
    if 0 < lower < _FITS_ON_A_DISK:
        how = "-o FILE.parquet" if on_command_line.get() else f"bk.write_{plan.noun}"
        sentences += f" To stream all of them to a Parquet file, use {how}."
    return TooManyResults(sentences)


def _size(plan: Plan, overflow: Overflow, room: int) -> tuple[int, str]:
    """The results that there are at least, or 0 if they are not what is too large, and in words."""
    memory = f"and the free memory holds about {room:,}"
    exact = quick.exact_count(plan) if arithmetic.suffices(plan) else None
    if exact is not None and exact > room:
        return exact, f"gives {readable(exact)} {plan.noun}, {memory}"
    of_results = overflow.of_rules or not plan.of_rules
    lower = max(quick.lower_bound(plan), overflow.rows if of_results else 0)
    if lower > room or (of_results and lower > room // 2):  # The free memory drifts.
        return lower, f"gives at least {readable(lower)} {plan.noun}, {memory}"
    if not of_results:
        return 0, f"needs at least {readable(overflow.rows)} frequent sets, {memory}"
    return 0, "needs the counts of more subsets than the free memory holds"


def _fewer_items(plan: Plan, budget: int) -> Iterator[_Advice]:
    def at(f: int) -> dict[str, Any]:
        # With an item dial and no size, sets would have 2 items.
        keep_size = plan.options.max_size is None and plan.max_size is None
        size = {"max_size": max(plan.n_watched(f), plan.min_size)}
        return {"top_items": f, **(size if keep_size and plan.options.kind == "all" else {})}

    if plan.top_items > 2:
        for f, results in narrowing(_changed(plan, at(plan.top_items - 1)), budget, quick.SETS):
            if f > 1:
                yield at(f), results


def _smaller_sets(plan: Plan, budget: int) -> Iterator[_Advice]:
    for size in range(max(2, plan.min_size), plan.largest_size):
        if (results := _counted(plan, {"max_size": size}, budget)) > budget:
            return
        yield {"max_size": size}, results


def _higher_threshold(plan: Plan, budget: int) -> Iterator[_Advice]:
    """Bisection, which comes down from the highest thresholds, where counting is quickest."""
    too_low, fitting = plan.min_count, int(plan.baskets.item_counts.max()) + 1
    while fitting - too_low > 1 + fitting // 50:
        change = {"min_count": (too_low + fitting) // 2}
        if (results := _counted(plan, change, budget)) > budget:
            too_low = change["min_count"]
        else:
            fitting = change["min_count"]
            yield change, results


def _closed_sets(plan: Plan, budget: int) -> Iterator[_Advice]:
    if plan.options.kind == "all" and not plan.of_rules:
        results = _counted(plan, {"kind": "closed"}, budget)
        if results <= budget:
            yield {"kind": "closed"}, results


def _counted(plan: Plan, change: dict[str, Any], budget: int) -> int:
    try:
        return count(_changed(plan, change), quick.SETS, stop_above=budget)
    except Overflow:
        return budget + 1


def _changed(plan: Plan, change: dict[str, Any]) -> Plan:
    """The plan that someone who follows the advice gets."""
    whole: dict[str, Any] = dict.fromkeys(_replaced(plan, change)) | change
    return planning.plan(plan.baskets, replace(plan.options, **whole))


def _replaced(plan: Plan, change: dict[str, Any]) -> list[str]:
    rivals = (name for names in _RIVALS if change.keys() & set(names) for name in names)
    return [n for n in rivals if n not in change and getattr(plan.options, n) is not None]


def _worded(plan: Plan, change: dict[str, Any], results: int | None) -> str:
    instead = "".join(f" instead of {option(name)}" for name in _replaced(plan, change))
    number = readable(_changed(plan, change).bound() if results is None else results)
    at_most = "at most " if results is None else ""
    return f"{options(**change)}{instead}, which gives {at_most}{number} {plan.noun}"
