"""Apriori: level by level, join frequent sets into candidates, prune them, and count the rest."""

import dataclasses
import itertools
from math import comb

import numpy as np

from basketry.miners import search
from basketry.miners.counting import fill_counts
from basketry.miners.index import Index
from basketry.runtime.arrays import Codes, signed
from basketry.runtime.intrinsics import stopped
from basketry.runtime.jit import kernel, step
from basketry.runtime.parallel import Stop, blocks
from basketry.runtime.pieces import Collector, Columns
from basketry.sets import tree as trees
from basketry.sets.lookup import ABSENT, EMPTY, Lookup, Table, child, descend
from basketry.sets.tree import DTYPES, UNKNOWN, Tree, emit, members

#: For each size of set: how many candidates were counted, and how many were frequent.
Levels = list[dict[str, int]]


def mine(index: Index, request: search.Request) -> tuple[Tree, Levels]:
    """The same tree as the other miners give, and the work at each level."""
    n_items = len(index.item_counts)
    # Every pair of frequent items is a candidate, so pairs are counted without being listed.
    first_levels = dataclasses.replace(request, min_size=1, max_size=min(2, request.max_size))
    tree = Tree(*search.gather(index, first_levels))
    sizes = trees.sizes(tree)
    levels = [{"size": 1, "candidates": n_items, "frequent": n_items}]
    candidates = comb(n_items, 2) - comb(request.first_root, 2)
    frequent = Lookup(index.item_counts)
    for size in range(2, request.max_size + 1):
        if candidates == 0:
            break
        found = int(np.count_nonzero(sizes == size))
        levels.append({"size": size, "candidates": candidates, "frequent": found})
        if size == request.max_size:
            break
        frequent.add_tree(tree, sizes <= size, found)
        tree = _with_candidates(tree, sizes, size, frequent, request)
        candidates = len(tree.item) - len(sizes)
        fill_counts(index, tree)
        tree = trees.pruned(tree, tree.baskets >= request.min_count)
        sizes = trees.sizes(tree)
    return tree, levels


def _with_candidates(
    tree: Tree, sizes: Codes, size: int, frequent: Lookup, request: search.Request
) -> Tree:
    """The tree with each candidate of the next level in its place, not yet counted."""
    roots = np.flatnonzero(tree.up == 0)
    starts = [start for start, _ in blocks(len(sizes), 1 << 12, 1 << 17)]
    cuts = np.unique(roots[np.searchsorted(roots, starts, side="right") - 1])
    ranks = np.arange(frequent.n_items, dtype=np.uint32)

    def fill(span: tuple[int, int], columns: Columns, stop: Stop) -> int:
        part = trees.part(tree, *span)
        items, work = np.empty(size, np.uint32), np.empty((2, size + 1), np.int64)
        return _join(
            part, sizes[slice(*span)], frequent.table, request.first_root, ranks, items, work,
            Tree(*columns), stop,
        )  # fmt: skip

    spans = list(itertools.pairwise([*cuts, len(sizes)]))
    return Tree(*Collector(fill, DTYPES, request.limit).gather(spans, "Joining candidates"))


@kernel
def _join(
    tree: Tree,
    sizes: Codes,
    frequent: Table,
    first_root: int,
    ranks: Codes,
    items: Codes,
    work: np.ndarray,
    out: Tree,
    stop: Stop,
) -> int:
    """Copy the tree, joining each set of the last level with the siblings before it."""
    n, size, written, subsets = 0, len(items), work[0], work[1]
    for node in range(len(sizes)):
        depth = signed(sizes[node])
        written[depth] = n
        parent = written[depth - 1] if depth > 1 else n
        emit(out, n, signed(tree.item[node]), parent, tree.baskets[node])
        n += 1
        if depth < size or tree.up[node] == 1:
            continue
        if stopped(stop):
            break
        members(tree, node, ranks, items, 0)
        needed = _find_subsets(frequent, first_root, items, subsets)
        for sibling in range(node - tree.up[node] + 1, node):
            item, at = signed(tree.item[sibling]), 0
            while at < needed and child(frequent, subsets[at], item, False) != ABSENT:
                at += 1
            if at == needed:
                emit(out, n, item, written[depth], UNKNOWN)
                n += 1
    return n


@step
def _find_subsets(frequent: Table, first_root: int, items: Codes, subsets: np.ndarray) -> int:
    """The set without one item, for each item but the last added, which the join has settled."""
    prefix, needed = EMPTY, 0
    for left_out in range(len(items) - 1, 0, -1):
        if prefix != EMPTY or items[left_out - 1] >= first_root:  # Others were never searched.
            subsets[needed] = descend(frequent, prefix, items, 0, left_out, False)
            needed += 1
        prefix = child(frequent, prefix, signed(items[left_out]), False)
    return needed
