"""Index what rules offer by their antecedents."""

from typing import NamedTuple

import numpy as np
import polars as pl

from basketry.results.redundancy import redundant
from basketry.runtime.arrays import NONE, Codes, Counts, offsets_of
from basketry.runtime.jit import kernel
from basketry.sets.labelled import LabelledSets
from basketry.sets.tree import Tree, nodes_where


class Offers(NamedTuple):
    """A tree of antecedents. An offer is one item of a consequent; the strongest is number 0."""

    #: The node of each item alone, or ``NONE``.
    root: Codes
    #: The children of node v are ``child_node[first_child[v]:first_child[v + 1]]``.
    first_child: Counts
    child_node: Codes
    child_item: Codes
    #: Each node's strongest offer, and each offer's next strongest from the same node, or ``NONE``.
    first: Codes
    next: Codes
    item: Codes


def offers_of(sets: LabelledSets, antecedent: Codes, consequent: Codes) -> tuple[Offers, Counts]:
    """The offers of rules that come best first, and the rule of each offer."""
    tree, root = sets.tree, np.full(len(sets.labels), NONE, np.uint32)
    root[sets.codes] = np.arange(len(sets.codes))
    offsets, items = sets.lists(consequent)
    rules = np.repeat(np.arange(len(consequent)), np.diff(offsets))
    if len(items) > len(consequent):
        # A rule for the item alone speaks for it: tea -> {milk, pot} may be strong by the pot only.
        pairs = pl.Series(antecedent[rules].astype(np.uint64) << 32 | items)
        alone = pl.Series(np.diff(offsets)[rules] == 1)
        spoken_for = pairs.is_in(pairs.filter(alone).implode())
        kept = (alone | (pairs.is_first_distinct() & ~spoken_for)).to_numpy()
        rules, items = rules[kept], items[kept]
    # An offer never wins if a smaller antecedent makes a stronger one of its item.
    strength = (len(consequent) - rules).astype(np.float64)
    useful = ~redundant(sets, antecedent[rules], root[items], strength)
    rules, items = rules[useful], items[useful]

    first, following = np.full(len(tree.up), NONE, np.uint32), np.empty(len(items), np.uint32)
    _chain(antecedent[rules], first, following)
    first_child, children = _paths_to(tree, nodes_where(first != NONE))
    child_items = sets.codes[tree.item[children]]
    return Offers(root, first_child, children, child_items, first, following, items), rules


def _paths_to(tree: Tree, nodes: Codes) -> tuple[Counts, Codes]:
    """Offsets, and those children of each node that are on the way to one of these nodes."""
    wanted = np.zeros(len(tree.up), np.bool_)
    while len(nodes := nodes[(tree.up[nodes] > 0) & ~wanted[nodes]]):
        wanted[nodes] = True
        nodes = nodes - tree.up[nodes]
    children = nodes_where(wanted)
    parents = children - tree.up[children]
    first_child = offsets_of(np.bincount(parents, minlength=len(tree.up)))
    return first_child, children[np.argsort(parents, kind="stable")]


@kernel
def _chain(nodes: Codes, first: Codes, following: Codes) -> None:
    """Link the offers of each node, given the node of each offer. ``first`` starts as ``NONE``."""
    for offer in range(len(nodes) - 1, -1, -1):
        following[offer], first[nodes[offer]] = first[nodes[offer]], offer
