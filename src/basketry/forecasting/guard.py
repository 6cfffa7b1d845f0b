"""Find out that a result cannot fit before time or memory is spent on it.

The questions go from the cheapest to the dearest, and most requests pass at the first.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress

import numpy as np

from basketry import bounds
from basketry.forecasting import arithmetic, quick
from basketry.forecasting.curve import Curve
from basketry.forecasting.from_sets import lower_bounds, unfiltered_totals
from basketry.forecasting.refusal import refusal
from basketry.planning.plan import Plan
from basketry.planning.run import Run
from basketry.runtime.pieces import Overflow
from basketry.sets.tree import Tree

#: The sets that are found before any check. Few larger sets, as all their subsets are kept too.
UNSIZED_PAIRS, UNSIZED_SETS = 1 << 24, 1 << 21
#: The sets that a check may hold at once. One that needs more is passed over.
_MODEST = 1 << 22


@contextmanager
def refusing(plan: Plan) -> Iterator[None]:
    """Turn an overflow into a refusal that says what would fit."""
    try:
        yield
    except Overflow as overflow:
        found = Overflow(overflow.rows, overflow.of_rules)
        overflow.__traceback__ = None  # Its frames hold the pieces found so far.
        raise refusal(plan, found) from None


def guarded_tree(run: Run) -> Tree:
    """The run's tree. Raises ``Overflow`` early if it, or the rules in it, cannot be held."""
    plan, room = run.plan, run.limit
    # A depth-first search counts its sets before it keeps them, so it guards itself.
    if not (plan.of_rules or run.algorithm == "apriori") or _fits_by_bound(plan, room):
        return run.tree()
    try:
        tree = run.tree(min(UNSIZED_PAIRS if plan.largest_size == 2 else UNSIZED_SETS, room))
        never = np.zeros(1, np.uint8)
        unfiltered = int(arithmetic.per_set(arithmetic.every_result(plan), tree, never).sum())
    except Overflow:
        tree, unfiltered = None, _until_past(room, unfiltered_totals(plan, room))
    if unfiltered > room:
        sure = unfiltered if arithmetic.suffices(plan) else _sure_rules(plan, room)
        if sure > room:
            raise Overflow(sure, plan.of_rules)
        if tree is None:  # Otherwise making the rules is itself a count in little memory.
            _count(plan, room)
    return run.tree() if tree is None else tree


def _fits_by_bound(plan: Plan, room: int) -> bool:
    items, size = len(plan.watched.codes), plan.largest_size
    return size < room.bit_length() and bounds.rules(items, size, min_size=2, **plan.sides) <= room


def _until_past(room: int, totals: Generator[int]) -> int:
    """The first total that does not fit, or 0."""
    with closing(totals):
        return next((total for total in totals if total > room), 0)


def _sure_rules(plan: Plan, room: int) -> int:
    # This searches all frequent sets, which can be far more than the closed ones.
    with suppress(Overflow) if plan.options.kind == "all" else quick.briefly():
        return _until_past(room, lower_bounds(plan, _MODEST))
    return 0


def _count(plan: Plan, room: int) -> None:
    curve = Curve(plan)
    with suppress(Overflow):
        curve.fill(_MODEST, until=lambda: max(curve.found, curve.sets) > room)
    if max(curve.found, curve.sets) > room:
        raise Overflow(max(curve.found, curve.sets), curve.found >= curve.sets)
