"""The best k rules, by branch and bound.

The threshold starts at the top and falls. The k-th best value so far is a floor that prunes the
rules of each round, and the rounds end when no rarer rule could pass it.
"""

import bisect
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from basketry.errors import TooManyResults, option, readable
from basketry.forecasting.curve import count
from basketry.forecasting.guard import UNSIZED_SETS
from basketry.measures import core
from basketry.mining.calls import as_rules, call
from basketry.mining.summaries import summarise
from basketry.options.mining import ItemsetOptions, TopRuleOptions
from basketry.options.signatures import takes
from basketry.planning.plan import Plan, plan
from basketry.planning.run import Run, most_rows
from basketry.results.rules import Rules
from basketry.rules.splitting import RuleRows
from basketry.runtime.arrays import Floats
from basketry.runtime.pieces import Overflow
from basketry.sets import tree as trees

#: The most sets that one round may weigh, which is up to a minute of work.
MOST_SETS = 1 << 25


@takes(TopRuleOptions)
def top_rules(baskets: Any, k: int, by: str = "leverage", **options: Any) -> Rules:
    """The exact best k rules by support, leverage, lift or confidence. Takes ``mine``'s options.

    Ties go to the higher count, then by label. Lift and confidence need a ``min_count``.

    >>> top_rules([["tea", "jam"], ["tea", "jam"], ["oat"]], 1).to_polars()["count"].to_list()
    [2]
    """
    with call(baskets, TopRuleOptions, {**options, "k": k, "by": by}) as (source, checked):
        # Without a threshold of 1, the plan would take the default budget.
        whole = plan(source, checked if checked.has_threshold else replace(checked, min_count=1))
        whole = replace(whole, options=checked)
        try:
            run, rows, values = _search(whole, checked.k, checked.by)
        except Overflow as overflow:
            raise TooManyResults(
                f"To be sure of the best {checked.k:,} rules, at least {readable(overflow.rows)} "
                f"{'rules' if overflow.of_rules else 'sets'} would have to be weighed. "
                f"Narrow the search with {option('max_size', 3)}, fewer {option('top_items')} "
                f"or a higher {option('min_count')}."
            ) from None
        rules = as_rules(run, rows)
        left, right = (rules.sets.label_order(side) for side in rows[:2])
        best = np.lexsort((right, left, -rows.baskets, -values))[: checked.k]
        rules = as_rules(run, rows.take(best))
        return replace(rules, summary=summarise(Run(whole), len(best)))


def _search(whole: Plan, k: int, by: str) -> tuple[Run, RuleRows, Floats]:
    """The best k rules and their values, with all that tie with the last on value and count."""
    least, floor = whole.min_count, None
    counts = whole.watched.counts
    # No rule is in more baskets than its root.
    threshold = max(least, int(counts[max(1, whole.watched.first_root) :].max(initial=0)))
    # Which sets are maximal depends on the threshold, and the best lifts are among the rarest.
    if whole.options.kind == "maximal" or by == "lift":
        threshold = least
    fall, sets_before = 0.01, 1
    while True:
        run = Run(replace(whole, fixed_count=threshold), min(most_rows(), MOST_SETS))
        rows, values, sets = _round(run, k, by, floor)
        if len(values) >= k:
            floor = float(values.min())
        needed = least if floor is None else _fewest_baskets(by, floor, least, len(whole.baskets))
        if threshold <= needed:
            return run, rows, values
        # In dense data a slightly lower threshold can mean a thousand times the work.
        fall = min(0.5, 2 * fall) if sets <= 4 * sets_before else fall / 2
        threshold, sets_before = max(needed, int(threshold * (1 - fall))), max(sets, 16)


def _round(run: Run, k: int, by: str, floor: float | None) -> tuple[RuleRows, Floats, int]:
    splitter, n = run.splitter, len(run.plan.baskets)
    rows, values = RuleRows(*trees.empty()), np.empty(0)
    sets = 0
    with closing(run.pieces()) as pieces:
        for tree in pieces:
            if sets <= UNSIZED_SETS < sets + len(tree.item):
                _ensure_few_sets(run.plan)
            sets += len(tree.item)
            if floor is not None and by != "support":
                name = f"min_{by}"
                raised: dict[str, Any] = {name: max(floor, getattr(splitter.filters, name))}
                splitter.filters = splitter.filters._replace(**raised)
            new = splitter.rows(splitter.prepare(tree))
            left, right = (splitter.sides.tree.baskets[side] for side in new[:2])
            values = np.append(values, core.evaluate([by], new.baskets, left, right, n))
            rows = rows.followed_by(new)
            if len(values) >= k:
                floor = float(np.partition(values, -k)[-k])
                places = k - np.count_nonzero(values > floor)
                fewest = np.partition(rows.baskets[values == floor], -places)[-places]
                kept = (values > floor) | ((values == floor) & (rows.baskets >= fewest))
                rows, values = rows.take(kept), values[kept]
    return rows, values, sets


def _ensure_few_sets(plan: Plan) -> None:
    of_sets = replace(plan, options=ItemsetOptions(kind=plan.options.kind))
    if (sets := count(of_sets, MOST_SETS, stop_above=MOST_SETS)) > MOST_SETS:
        raise Overflow(sets)


def _fewest_baskets(by: str, floor: float, least: int, n: int) -> int:
    """Rules in fewer baskets than this cannot pass the floor, and lose a tie with it."""
    if by == "leverage":  # At best both sides are in just the rule's baskets: s - s * s.
        counts = range(least, max(least, n // 2 + 1))
        return least + bisect.bisect_right(counts, floor, key=lambda c: core.leverage(c, c, c, n))
    best = {"support": 0.0, "confidence": 1.0, "lift": n / least}[by]
    return n if floor >= best else least
