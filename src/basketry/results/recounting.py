"""Go back to baskets: count rules in them, and find those that hold some items."""

from typing import TYPE_CHECKING

import numpy as np

from basketry.baskets import Baskets
from basketry.planning.source import Source, searcher
from basketry.results.naming import codes_in
from basketry.runtime.arrays import NONE, Codes, Counts, Mask, signed
from basketry.runtime.jit import kernel
from basketry.sets import tree as trees
from basketry.sets.lookup import ABSENT, EMPTY, Lookup, Table, descend
from basketry.sets.tree import UNKNOWN, Tree, insert, members

if TYPE_CHECKING:
    from basketry.results.rules import Rules


def counted_in(baskets: Source, rules: "Rules") -> tuple[Counts, Counts]:
    """The baskets that hold each node which is an item or a side, and those that hold each rule."""
    tree, codes = rules.sets.tree, codes_in(baskets, rules)[rules.sets.codes]
    sides = tree.up == 0
    sides[rules.antecedent] = sides[rules.consequent] = True
    # The search is fastest with the commonest items first, and they are not those of the tree.
    present = np.flatnonzero(codes != NONE)
    present = present[np.argsort(-baskets.item_counts[codes[present]], kind="stable")]
    ranks = np.full(len(codes), NONE, np.uint32)
    ranks[present] = np.arange(len(present))
    lookup = Lookup(baskets.item_counts[codes[present]])
    alone = trees.nodes_where(sides)
    left = np.concatenate([alone, rules.antecedent])
    right = np.concatenate([np.full(len(alone), NONE, np.uint32), rules.consequent])
    nodes, items, done = np.empty(len(left), np.int64), np.empty(2 * len(codes), np.uint32), 0
    while (done := _add(lookup.table, tree, ranks, left, right, done, items, nodes)) < len(left):
        lookup.reserve(max(len(lookup), 1 << 12))
    if (lookup.tree.baskets == UNKNOWN).any():
        searcher(baskets, codes[present]).recount(lookup.tree)
    counts = np.append(lookup.tree.baskets, 0)[nodes]
    of_nodes = np.full(len(tree.up), UNKNOWN, np.int64)
    of_nodes[alone] = counts[: len(alone)]
    return of_nodes, counts[len(alone) :]


def holding(baskets: Baskets, codes: Codes) -> Mask:
    """The baskets that hold all of these distinct items."""
    lines = np.flatnonzero(np.isin(baskets.items, codes))
    holders = np.searchsorted(baskets.offsets, lines, "right") - 1
    found: Mask = np.bincount(holders, minlength=len(baskets)) == len(codes)
    return found


@kernel
def _add(
    table: Table,
    tree: Tree,
    ranks: Codes,
    left: Codes,
    right: Codes,
    first: int,
    items: Codes,
    nodes: Counts,
) -> int:
    """The table's node for each union of two sets, or -1 if the baskets lack one of its items.

    Returns the row at which the table ran out of room.
    """
    for row in range(first, len(nodes)):
        size, node = members(tree, signed(left[row]), ranks, items, 0), signed(right[row])
        while node != NONE:
            insert(items, 0, 0, size, ranks[tree.item[node]])
            size += 1
            node = node - signed(tree.up[node]) if tree.up[node] else NONE
        nodes[row] = -1 if items[size - 1] == NONE else descend(table, EMPTY, items, 0, size, True)
        if nodes[row] == ABSENT:
            return row
    return len(nodes)
