"""Refuse a result that cannot fit, before time or memory is spent on it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import accumulate

from basketry.forecasting.curve import Curve, trace
from basketry.forecasting.refusal import refusal
from basketry.options.mining import ItemsetOptions
from basketry.planning.plan import Plan
from basketry.planning.run import Run
from basketry.runtime.pieces import Overflow
from basketry.runtime.progress import OutOfTime, deadline
from basketry.sets.tree import Tree

#: A search with more sets than this is sized before it goes on, for up to so many seconds.
UNSIZED_SETS, _SECONDS = 1 << 21, 2.0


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
    """Rules and Apriori cost far more than sizing a search, so a large one is sized first."""
    plan = run.plan
    costly = plan.of_rules or run.algorithm == "apriori"
    if not costly or plan.options.kind != "all" or plan.largest_size <= 2:
        return run.tree()
    with suppress(Overflow):
        return run.tree(min(UNSIZED_SETS, run.limit))
    with suppress(OutOfTime), deadline(_SECONDS):
        _size_sets(run)
        if plan.of_rules:
            _size_rules(run)
    return run.tree()


def _size_sets(run: Run) -> None:
    of_sets = replace(run.plan, options=ItemsetOptions())
    trace(of_sets, curve := Curve.of(of_sets), stop_above=run.limit, limit=run.limit)
    if curve.found > run.limit:
        raise Overflow(curve.found)


def _size_rules(run: Run) -> None:
    with closing(run.pieces()) as pieces:
        for rules in accumulate(map(run.splitter.fewest_rules, pieces)):
            if rules > run.limit:
                raise Overflow(rules, of_rules=True)
