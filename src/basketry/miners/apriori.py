"""Apriori: level by level, join frequent sets into candidates, prune them, and count the rest.

Each set knows where its subsets are in the level before. A candidate's subsets are then children
of those, so joining and pruning are merges of sorted lists, and nothing is searched for.
"""

import dataclasses
from math import comb

import numpy as np

from basketry.miners import search
from basketry.miners.depth_first import extend, open_root
from basketry.miners.eclat import Bits, narrow, new_bits
from basketry.miners.index import Index
from basketry.miners.levels import Level, depth_first_tree, pair_level, single_level
from basketry.miners.neighbours import NO_ROOM, Job, Stack
from basketry.miners.workspace import Workspace
from basketry.runtime.arrays import NONE, Codes, Counts, offsets_of, signed, unsigned
from basketry.runtime.intrinsics import stopped
from basketry.runtime.jit import kernel, step
from basketry.runtime.parallel import Stop, blocks
from basketry.runtime.pieces import Collector, Columns, Overflow
from basketry.sets.tree import Tree

#: For each size of set: how many candidates were counted, and how many were frequent.
Work = list[dict[str, int]]


def mine(index: Index, request: search.Request) -> tuple[Tree, Work]:
    """The same tree as the other miners give, and the work at each level."""
    n_items = len(index.item_counts)
    # Every pair of frequent items is a candidate, so pairs are counted without being listed.
    first_levels = dataclasses.replace(request, min_size=1, max_size=min(2, request.max_size))
    level = pair_level(Tree(*search.gather(index, first_levels)), request.first_root)
    candidates = comb(n_items, 2) - comb(request.first_root, 2)
    work = [{"size": 1, "candidates": n_items, "frequent": n_items}]
    outlines, workspace = [single_level(index.item_counts)], Workspace(index, new_bits)
    while candidates and len(work) < request.max_size:
        work.append({"size": len(work) + 1, "candidates": candidates, "frequent": len(level.item)})
        outlines.append(level.outline())
        if len(work) < request.max_size:
            held = sum(row["frequent"] for row in work)
            children = offsets_of(np.bincount(outlines[-1].parent, minlength=work[-2]["frequent"]))
            try:
                room = dataclasses.replace(request, limit=request.limit - held)
                level, candidates = _next_level(workspace, room, level, children)
            except Overflow as overflow:
                raise Overflow(held + overflow.rows) from None
    return depth_first_tree(outlines, request.first_root), work


def _next_level(
    workspace: Workspace, request: search.Request, level: Level, children: Counts
) -> tuple[Level, int]:
    """``children[s]`` is where the sets start, in ``level``, whose parent is set s before it."""
    candidates = np.zeros(len(level.item), np.uint32)

    def fill(span: tuple[int, int], columns: Columns, stop: Stop) -> int:
        job = request.job(np.empty(0, np.uint32), stop)
        return workspace.run(_grow, job, level, children, *span, candidates, Level(*columns))

    matrix = np.dtype((np.uint32, (level.items.shape[1] + 1,)))
    collector = Collector(fill, (np.uint32, np.int64, matrix, matrix), request.limit)
    spans = blocks(len(level.item), 1 << 9, 1 << 14)
    return Level(*collector.gather(spans, "Counting candidates")), int(candidates.sum())


@kernel
def _grow(
    state: Bits,
    index: Index,
    stack: Stack,
    job: Job,
    level: Level,
    children: Counts,
    start: int,
    end: int,
    candidates: Codes,
    out: Level,
) -> int:
    """Write the frequent sets that add an item to these ones. Returns their number, or NO_ROOM."""
    n, size, path, known = 0, level.items.shape[1], stack.frames[:, 0], 0
    for node in range(start, end):
        items = level.items[node]
        # The path holds the baskets of the first `known` items of the last set counted.
        shared = 0
        while shared < known and path[shared] == items[shared]:
            shared += 1
        if shared == 0 and children[level.subsets[node, size - 1]] < node:
            if open_root(state, index, stack, job, signed(items[0]), signed(items[0])) == NO_ROOM:
                return NO_ROOM
            path[0], shared, known = items[0], 1, 1
        listed = _join_and_prune(level, children, node, stack.item)
        candidates[node] = listed
        if listed == 0:
            continue
        if n > job.limit or stopped(job.stop):
            break
        for depth in range(shared, size - 1):
            if not narrow(state, index, depth, signed(items[depth])):
                return NO_ROOM
            path[depth] = items[depth]
        known, first = size - 1, listed + 1
        stack.item[listed], stack.baskets[listed] = items[size - 1], level.baskets[node]
        top = extend(state, index, stack, job, size - 1, listed, 0, listed, first)
        if top == NO_ROOM:
            return NO_ROOM
        if n + top - first <= len(out.item):
            _write(level, children, node, stack.item[first:top], stack.baskets[first:top], out, n)
        n += top - first
    return n


@step
def _join_and_prune(level: Level, children: Counts, node: int, listed: Codes) -> int:
    """List the items of the siblings before a set that extend each of its other subsets too."""
    subsets, item = level.subsets[node], level.item
    siblings = item[children[subsets[len(subsets) - 1]] : node]
    length = len(siblings)
    for at in range(length):
        listed[at] = siblings[at]
    for subset in subsets[: len(subsets) - 1]:
        if subset != NONE and length:
            at, kept, child, last = 0, 0, children[subset], children[subset + 1]
            while at < length and child < last:
                ours, theirs = listed[unsigned(at)], item[unsigned(child)]
                listed[unsigned(kept)] = ours
                kept += ours == theirs
                at += ours <= theirs
                child += ours >= theirs
            length = kept
    return length


@step
def _write(
    level: Level, children: Counts, node: int, added: Codes, baskets: Counts, out: Level, n: int
) -> None:
    size = level.items.shape[1]
    for at in range(len(added)):
        out.item[n + at], out.baskets[n + at] = added[at], baskets[at]
        out.items[n + at, size], out.subsets[n + at, size] = added[at], node
    for place in range(size):
        subset = level.subsets[node, place]
        child = signed(NONE) if subset == NONE else children[subset]
        for at in range(len(added)):
            while subset != NONE and level.item[unsigned(child)] < added[at]:
                child += 1
            out.items[n + at, place], out.subsets[n + at, place] = level.items[node, place], child
