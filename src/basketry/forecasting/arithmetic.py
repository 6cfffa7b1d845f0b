"""Count results from the sizes of sets, without forming them.

An item that is in every basket of a set is a *perfect extension* of it. A set with k of them
stands for 2^k sets in the same baskets, which a search can leave out and a formula can count.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from basketry import bounds
from basketry.planning.plan import Plan
from basketry.planning.run import Run
from basketry.runtime.parallel import Stop
from basketry.runtime.pieces import Columns
from basketry.sets import tree as trees
from basketry.sets.tree import UNKNOWN, Tree

#: The results from a set, given its size and its values in the further columns of a piece.
Formula = Callable[..., int]


def suffices(plan: Plan) -> bool:
    """Whether every split of a set is a rule, so that its size says all."""
    return not plan.filters.on_measures and set(plan.named) <= {"containing"}


def compact_pieces(run: Run) -> Generator[Columns]:
    """All frequent sets but those with a perfect extension added, whose number is a column."""
    return run.searcher.pieces(
        replace(run.request, listing="imperfect", min_size=1, fp_growth=False)
    )


def per_set(formula: Formula, columns: Columns, stop: Stop) -> NDArray[Any]:
    """The formula at each node of a piece, as Python integers if their sum could pass 64 bits."""
    tree = Tree(*columns[:3])
    arguments = trees.sizes(tree), *columns[3:]
    shape = [int(argument.max(initial=0)) + 1 for argument in arguments]
    keys = arguments[0].astype(np.int64)
    for argument, span in zip(arguments[1:], shape[1:], strict=True):
        keys *= span
        keys += argument
    keys[tree.baskets == UNKNOWN] = 0
    table = np.zeros(keys.max(initial=0) + 1, object)
    for key in np.flatnonzero(np.bincount(keys)):
        if key and not stop[0]:
            table[key] = formula(*map(int, np.unravel_index(key, shape)))
    return (table.astype(np.int64) if table.max() * len(keys) < 1 << 63 else table).take(keys)


def every_result(plan: Plan) -> Formula:
    return cache(partial(_with_any_added, plan))


def _with_any_added(plan: Plan, size: int, free: int = 0) -> int:
    """The results from a set of this size, with any of its ``free`` perfect extensions added."""
    fewest = max(0, plan.min_size - size)
    most = free if plan.max_size is None else plan.max_size - size

    def from_one(added: int) -> int:
        return bounds.splits(size + added, **plan.sides) if plan.of_rules else 1

    if most >= free and not any(plan.sides.values()):
        every: int = (3**free << size) - (2 << free) if plan.of_rules else 1 << free
        return every - bounds.over_subsets(free, 0, fewest - 1, from_one)
    return bounds.over_subsets(free, fewest, min(most, plan.largest_size - size), from_one)
