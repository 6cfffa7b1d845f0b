"""Bounds from the frequent sets, with no rule formed. Each is a total that rises piece by piece."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import cache, partial
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry import bounds
from basketry.forecasting import arithmetic
from basketry.forecasting.curve import STAGE
from basketry.measures import core
from basketry.planning.plan import Plan
from basketry.planning.run import Run
from basketry.runtime.arrays import Counts
from basketry.runtime.parallel import Stop, stream
from basketry.runtime.pieces import Columns
from basketry.sets.tree import Tree


def unfiltered_totals(plan: Plan, limit: int) -> Generator[int]:
    """The results if no measure and no list for a side ruled any out."""
    run = Run(plan, limit)
    pieces = arithmetic.compact_pieces(run) if plan.options.kind == "all" else run.pieces()
    return _running(pieces, partial(arithmetic.per_set, arithmetic.every_result(plan)), np.add)


def lower_bounds(plan: Plan, limit: int) -> Generator[int]:
    """Results that the plan is sure to give, whatever its filters."""
    if arithmetic.suffices(plan):
        yield from unfiltered_totals(plan, limit)
    elif plan.options.kind != "generators" and set(plan.named) <= {"containing"}:
        formula = cache(partial(_sure_rules, plan))

        def per_set(columns: Columns, stop: Stop) -> NDArray[Any]:
            cores = _passing_ancestors(plan, Tree(*columns[:3]))
            return arithmetic.per_set(formula, (*columns, cores), stop)

        # Many sets can lie in one closed or maximal set, so their rules must not be added up.
        combine = np.add if plan.options.kind == "all" else np.maximum
        yield from _running(arithmetic.compact_pieces(Run(plan, limit)), per_set, combine)


def _running(
    pieces: Generator[Columns], per_set: Callable[[Columns, Stop], NDArray[Any]], combine: np.ufunc
) -> Generator[int]:
    total = 0
    with closing(pieces):
        for results in stream(per_set, pieces, STAGE):
            total = combine.reduce(np.array([total, int(combine.reduce(results))], object))
            yield total


def _passing_ancestors(plan: Plan, tree: Tree) -> Counts:
    """How many nodes, from each one up, make its rules pass if they are in the antecedent.

    Such an antecedent is in no more baskets than that node, and no consequent is in more than the
    most frequent item.
    """
    filters, passing = plan.filters, np.zeros(len(tree.item), np.int64)
    commonest = np.full(len(passing), plan.watched.counts.max())
    nodes = above = np.arange(len(passing))
    while len(nodes):
        counts = tree.baskets[nodes], tree.baskets[above], commonest[: len(nodes)]
        confidence, lift = core.evaluate(["confidence", "lift"], *counts, filters.n_baskets)
        passes = (confidence >= filters.min_confidence) & (lift >= filters.min_lift)
        passing[nodes] += passes
        passes &= tree.up[above] > 0
        nodes, above = nodes[passes], above[passes]
        above -= tree.up[above]
    return passing


def _sure_rules(plan: Plan, size: int, free: int, passing: int) -> int:
    """Rules whose consequent holds only perfect extensions, and items below a passing ancestor."""
    left, right = plan.sides.values()
    if not passing:
        return 0
    if plan.options.kind != "all":  # The closed or maximal set around it is of unknown size.
        unsure = plan.max_size or left or size + free < plan.min_size
        return 0 if unsure else bounds.itemsets(free, right, min_size=1)

    def from_one(added: int) -> int:
        movable, fewest = passing - 1 + added, max(1, size + added - (left or size + added))
        if fewest == 1 and not right:
            return (1 << movable) - 1
        return sum(comb(movable, k) for k in range(fewest, min(movable, right or movable) + 1))

    added = max(0, plan.min_size - size), plan.largest_size - size
    return bounds.over_subsets(free, *added, from_one)
