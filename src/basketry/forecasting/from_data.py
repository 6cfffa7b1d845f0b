"""Bounds from the counts of items and the sizes of baskets. They need no mining."""

from collections.abc import Callable
from functools import reduce
from math import comb

import numpy as np
from numpy.typing import NDArray

from basketry import bounds
from basketry.baskets import Baskets
from basketry.planning.plan import Plan
from basketry.runtime.arrays import Codes, Counts, Floats
from basketry.runtime.parallel import over_blocks

#: Sizes of set up to this get a lower bound of their own.
_SIZES_WEIGHED = 64


def limits(plan: Plan) -> tuple[int, int]:
    """``(lower, upper)`` for the rules of a plan."""
    sizes = _basket_sizes(plan)
    return _lower(plan, sizes), _upper(plan, sizes)


def covered_shares(plan: Plan) -> Floats:
    """For each f from 1, the share of baskets that hold a top item."""
    f = plan.top_items
    places = np.full(len(plan.baskets.item_counts), f, np.uint32)
    places[plan.ranking[:f]] = np.arange(f)
    firsts = _histogram(plan, np.minimum, places, f + 1)
    return np.cumsum(firsts[:f]) / len(plan.baskets)


def _upper(plan: Plan, sizes: Counts) -> int:
    items, largest, t = len(plan.watched.codes), plan.largest_size, plan.min_count
    if plan.filters.min_lift > len(plan.baskets) / t:  # Lift is at most baskets / count.
        return 0
    with_at_least = np.cumsum(sizes[::-1])[::-1]  # A frequent set fits in each of t baskets.
    largest = min(largest, int(np.count_nonzero(with_at_least[1:] >= t)))
    if largest < plan.min_size:
        return 0
    most = _rules_among(plan, largest)
    upper = everything = most(items)
    for listed in plan.named.values():  # Every rule holds an item of each list.
        others = items - int(np.isin(plan.watched.codes, listed).sum())
        upper = min(upper, everything - most(others))
    # Counting each basket's own rules counts a frequent one t times or more.
    return min(upper, sum(int(sizes[k]) * most(int(k)) for k in np.flatnonzero(sizes)) // t)


def _lower(plan: Plan, sizes: Counts) -> int:
    """The rules of the sets that must be frequent, where no option can drop one."""
    if plan.named or plan.filters.on_measures or plan.options.kind != "all":
        return 0
    # A set is missing from at most the baskets that its items are missing from, added up.
    missing = np.append(0, np.cumsum(len(plan.baskets) - plan.watched.counts))
    allowed = len(plan.baskets) - plan.min_count
    whole = int(np.count_nonzero(missing[1:] <= allowed))
    if plan.min_count == 1:
        whole = max(whole, int(np.flatnonzero(sizes).max(initial=0)))
    lower = _rules_among(plan, plan.largest_size)(whole)
    for size in range(plan.min_size, min(plan.largest_size, _SIZES_WEIGHED) + 1):
        # If the rarest set of this size among the top items is frequent, all of them are.
        top = size - 1 + int(np.count_nonzero(missing[size:] - missing[:-size] <= allowed))
        lower += max(0, comb(top, size) - comb(whole, size)) * bounds.splits(size, **plan.sides)
    return lower


def _rules_among(plan: Plan, largest: int) -> Callable[[int], int]:
    """The most rules of the plan's shapes that so many items can form."""
    sides = dict(plan.sides)
    for side, name in zip(sides, ("antecedent_in", "consequent_in"), strict=True):
        if name in plan.named:
            sides[side] = min(sides[side] or largest, len(plan.named[name]))
    return lambda items: bounds.rules(items, largest, min_size=plan.min_size, **sides)


def _basket_sizes(plan: Plan) -> Counts:
    """How many baskets hold each number of the items that can be in a rule."""
    usable = np.zeros(len(plan.baskets.item_counts), np.uint32)
    usable[plan.watched.codes] = 1
    return _histogram(plan, np.add, usable, len(plan.watched.codes) + 1)


def _histogram(plan: Plan, combine: np.ufunc, values: NDArray[np.uint32], length: int) -> Counts:
    """How many baskets come to each result when the values of their items are combined."""

    def of_part(offsets: Counts, items: Codes) -> Counts:
        starts = offsets[:-1][np.diff(offsets) > 0] - offsets[0]
        entries = values.take(items[offsets[0] : offsets[-1]])
        return np.bincount(combine.reduceat(entries, starts, dtype=np.uint32), minlength=length)

    stage = "Measuring the baskets"
    if not isinstance(baskets := plan.baskets, Baskets):
        return baskets.summed(of_part, length, stage)  # type: ignore[attr-defined,no-any-return]
    offsets, items = baskets.offsets, baskets.items
    parts = over_blocks(lambda a, b: of_part(offsets[a : b + 1], items), len(baskets), stage)
    return reduce(np.add, parts)
