"""Frequent sets by size, as Apriori holds them, and how they become one tree."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from basketry.runtime.arrays import NONE, Codes, Counts, offsets_of
from basketry.sets import tree as trees
from basketry.sets.tree import Tree


class Outline(NamedTuple):
    """What is kept of a level once the next one is made."""

    item: Codes
    baskets: Counts
    parent: Codes


class Level(NamedTuple):
    """The frequent sets of one size, in the order of their parents and then of their last items."""

    item: Codes
    baskets: Counts
    #: A row for each set: its items, from its root to the last.
    items: Codes
    #: For each of those, the place in the level before of the set without it. The last is the
    #: parent. ``NONE`` stands for a set whose root is not searched.
    subsets: Codes

    def outline(self) -> Outline:
        return Outline(self.item, self.baskets, self.subsets[:, -1].copy())


def single_level(item_counts: Counts) -> Outline:
    ranks = np.arange(len(item_counts), dtype=np.uint32)
    return Outline(ranks, item_counts, ranks)


def pair_level(tree: Tree, first_root: int) -> Level:
    nodes = np.flatnonzero(tree.up)
    item, root = tree.item[nodes], tree.item[nodes - tree.up[nodes]]
    subsets = np.column_stack([np.where(item >= first_root, item, NONE), root])
    return Level(item, tree.baskets[nodes], np.column_stack([root, item]), subsets)


def depth_first_tree(levels: Sequence[Outline], first_root: int) -> Tree:
    """Each set goes after its parent and after all that lies below its earlier siblings."""
    below = [np.ones(len(level.item), np.int64) for level in levels]
    for size in range(len(levels) - 1, 0, -1):
        sums = np.bincount(levels[size].parent, below[size], len(below[size - 1]))
        below[size - 1] += sums.astype(np.int64)

    starts = offsets_of(below[0][first_root:])
    tree, places = trees.empty(int(starts[-1])), np.pad(starts[:-1], (first_root, 0))
    roots = starts[:-1]
    tree.item[roots], tree.baskets[roots], _ = (column[first_root:] for column in levels[0])
    tree.up[roots] = 0
    for level, (of_parents, of_sets) in zip(levels[1:], pairwise(below), strict=True):
        up = 1 + offsets_of(of_sets)[:-1] - offsets_of(of_parents - 1).take(level.parent)
        places = places.take(level.parent) + up
        tree.item[places], tree.up[places], tree.baskets[places] = level.item, up, level.baskets
    return tree
