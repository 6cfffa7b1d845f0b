"""The exact number of results for every f, in one pass at the largest.

A result first appears at the f that watches its rarest item or, where the threshold follows the
f-th item, at the f whose threshold it reaches, if that comes later.
"""

import functools
import itertools
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from basketry import bounds
from basketry.planning.plan import Plan
from basketry.planning.run import Run
from basketry.runtime import progress
from basketry.runtime.arrays import Counts
from basketry.runtime.parallel import Stop, stream
from basketry.runtime.pieces import Columns
from basketry.sets import tree as trees
from basketry.sets.tree import Tree

STAGE = "Counting"

#: For one piece: the f up to which the count is now whole, and (first f, results) pairs.
_Gains = tuple[int, list[tuple[int, int]]]


@dataclass
class Curve:
    """A count in progress. It stays true, as a lower bound, if the count is stopped."""

    #: The results that first appear at each f, from 0.
    gains: list[int]
    #: The largest f whose total is exact.
    settled: int = 0
    found: int = 0

    @classmethod
    def of(cls, plan: Plan) -> "Curve":
        return cls([0] * (plan.top_items + 1))

    @property
    def complete(self) -> bool:
        return self.settled == len(self.gains) - 1

    def totals(self) -> list[int]:
        """The results at each f, from 0."""
        return list(itertools.accumulate(self.gains))


def trace(
    plan: Plan, curve: Curve, stop_above: int | None = None, limit: int | None = None
) -> None:
    """Fill in the curve of a plan of kind "all", or stop once it has passed ``stop_above``.

    Raises ``Overflow`` if one item has more than ``limit`` sets under it.
    """
    run = Run(plan, limit)
    with closing(_gains(run)) as pieces:
        for settled, gains in pieces:
            for first, results in gains:
                curve.gains[first] += results
                curve.found += results
            curve.settled = 0 if plan.named else settled
            if stop_above is not None and curve.found > stop_above:
                return
    curve.settled = plan.top_items


def count(plan: Plan, limit: int | None = None) -> int:
    """The number of results of a plan of any kind."""
    if plan.options.kind == "all":
        trace(plan, curve := Curve.of(plan), limit=limit)
        return curve.found
    run, total = Run(plan, limit), 0
    for tree in run.pieces():
        if plan.of_rules and not _every_split_counts(plan):
            total += int(run.splitter.count_per_set(run.splitter.prepare(tree)).sum())
        else:
            sizes = np.bincount(trees.sizes(tree)[run.result_nodes(tree)])
            total += sum(int(sizes[k]) * _results(plan, int(k), 0) for k in np.flatnonzero(sizes))
    return total


def _every_split_counts(plan: Plan) -> bool:
    return not plan.filters.on_measures and not set(plan.named) - {"containing"}


def _gains(run: Run) -> Generator[_Gains]:
    plan = run.plan
    if plan.of_rules and not _every_split_counts(plan):
        run.splitter.limit = 1 << 62  # Rules are only counted, so any number of them fits.

        def by_splitting(tree: Tree, _: Stop) -> _Gains:
            per_f = np.bincount(_first_f(plan, tree), run.splitter.count_per_set(tree))
            firsts = np.flatnonzero(per_f)
            gains = zip(firsts.tolist(), per_f[firsts].astype(np.int64).tolist(), strict=True)
            return _last_root(tree) + 1, list(gains)

        with closing(run.pieces()) as pieces:
            yield from stream(by_splitting, map(run.splitter.prepare, pieces), STAGE)
        return

    # Sets that differ only in perfect extensions share their baskets, and are counted together.
    together = run.request.max_size > 2 and not plan.named
    request = replace(run.request, listing="imperfect", min_size=1, fp_growth=False)
    results = functools.cache(functools.partial(_results, plan))
    with closing(run.searcher.pieces(request if together else run.request)) as found:
        for settled, groups in stream(lambda columns, _: _grouped(plan, columns), found, STAGE):
            gains = []
            for first, size, free, sets in groups:
                gains.append((first, sets * results(size, free)))
            yield settled, gains


def _grouped(plan: Plan, columns: Columns) -> tuple[int, list[tuple[int, int, int, int]]]:
    """The sets of a piece, counted by their first f, size and number of perfect extensions."""
    tree = Tree(*columns[:3])
    keys = _first_f(plan, tree), trees.sizes(tree), *columns[3:]
    shape = [int(key.max()) + 1 for key in keys]
    packed = keys[0]
    for key, span in zip(keys[1:], shape[1:], strict=True):
        packed *= span
        packed += key
    if np.prod(shape, dtype=float) <= 4 * len(packed):
        sets = np.bincount(packed)
        groups = np.flatnonzero(sets)
        sets = sets[groups]
    else:
        groups, sets = np.unique(packed, return_counts=True)
    first, size, free = np.unravel_index(groups, [*shape, 1][:3])
    rows = zip(first.tolist(), size.tolist(), free.tolist(), sets.tolist(), strict=True)
    return _last_root(tree) + 1, list(rows)


def _first_f(plan: Plan, tree: Tree) -> Counts:
    first = trees.largest_on_path(tree, plan.watched.entry.take(tree.item)).astype(np.int64)
    if plan.fixed_count is None:
        np.maximum(first, 1 + np.searchsorted(-plan.thresholds, -tree.baskets), out=first)
    return first


def _last_root(tree: Tree) -> int:
    return int(tree.item.max())


def _results(plan: Plan, size: int, free: int) -> int:
    """The results from a set of this size, with any of ``free`` further items added."""
    progress.report(STAGE)
    smallest = max(0, plan.min_size - size)
    largest = free if plan.max_size is None else plan.max_size - size

    def per_set(added: int) -> int:
        return bounds.splits(size + added, **plan.sides) if plan.of_rules else 1

    if largest >= free and not any(plan.sides.values()):
        every: int = (3**free << size) - (2 << free) if plan.of_rules else 1 << free
        return every - bounds.over_subsets(free, 0, smallest - 1, per_set)
    return bounds.over_subsets(free, smallest, min(largest, plan.largest_size - size), per_set)
