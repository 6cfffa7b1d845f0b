"""Baskets and revenue of given sets of items. Sets are the rows of a matrix of codes."""

import numpy as np

from basketry.baskets import Baskets
from basketry.measures.size_model import uncounted
from basketry.planning.source import searcher
from basketry.runtime.arrays import Codes, Counts, Floats, offsets_of
from basketry.runtime.jit import kernel
from basketry.runtime.parallel import over_blocks

#: Money is added up in whole millionths, so that the order of the baskets changes no digit.
_UNITS = 1e6


def counts_of(baskets: Baskets, sets: Codes) -> Counts:
    """The number of baskets that hold each set."""
    if not len(sets):
        return np.empty(0, np.int64)
    used, tree, nodes = uncounted(baskets, np.arange(len(sets) + 1) * sets.shape[1], sets.ravel())
    searcher(baskets, used).recount(tree)
    return tree.baskets[nodes]


def revenue_of(baskets: Baskets, sets: Codes) -> Floats:
    """What each set's items brought in, net of returns, in the baskets that hold all of them."""
    revenue, totals = baskets.revenue(), np.zeros(len(sets))
    assert revenue is not None
    used = np.bincount(sets.ravel(), minlength=baskets.n_items) > 0
    lines = np.flatnonzero(used[baskets.items])
    lines = np.sort(baskets.items[lines].astype(np.int64) << 32 | lines) & 0xFFFFFFFF
    holders = np.repeat(np.arange(len(baskets), dtype=np.uint32), baskets.sizes)[lines]
    starts, amounts = offsets_of(baskets.item_counts * used), np.round(revenue[lines] * _UNITS)

    def block(start: int, end: int) -> None:
        held, rows = np.zeros(len(baskets), np.uint32), slice(start, end)
        _add_up(starts, holders, amounts, sets[rows], held, totals[rows])

    over_blocks(block, len(sets), "Adding up revenue", 1 << 8)
    return totals / _UNITS


@kernel
def _add_up(
    starts: Counts, holders: Codes, amounts: Floats, sets: Codes, held: Codes, totals: Floats
) -> None:
    """``held`` counts a set's items in each basket, and is 0 again afterwards."""
    for row in range(len(sets)):
        for item in sets[row]:
            for line in range(starts[item], starts[item + 1]):
                held[holders[line]] += 1
        for item in sets[row]:
            for line in range(starts[item], starts[item + 1]):
                if held[holders[line]] == sets.shape[1]:
                    totals[row] += amounts[line]
        for item in sets[row]:
            for line in range(starts[item], starts[item + 1]):
                held[holders[line]] = 0
