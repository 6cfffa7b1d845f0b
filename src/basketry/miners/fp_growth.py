"""FP-Growth: baskets that start alike share a path in a tree, which is projected item by item.

Each root's conditional tree is built straight from its baskets, so the roots run in parallel and
the tree of all baskets is never held.
"""

from typing import NamedTuple

import numpy as np

from basketry.miners import depth_first
from basketry.miners.index import Index
from basketry.miners.neighbours import NO_ROOM, Job, Stack, holders_of, list_neighbours
from basketry.runtime.arrays import ONE, Codes, Counts, signed, unsigned
from basketry.runtime.jit import implements, kernel, step
from basketry.sets.tree import Tree

# The fields of a node. An item is its place in the stack's lists. Node 0 stands for none.
_ITEM, _COUNT, _PARENT, _CHILD, _SIBLING, _SAME_ITEM = range(6)


class Forest(NamedTuple):
    """The conditional tree of the set at each depth, each above its parent's."""

    nodes: Codes
    #: The first free node after the tree at each depth.
    tops: Counts
    #: The header table: for each listed item, the first of its chain of nodes.
    heads: Codes
    #: The path that is being added, last item first.
    path: Codes


def new_forest(index: Index, room: int) -> Forest:
    size = len(index.item_counts) + 64
    return Forest(
        nodes=np.empty((room * (len(index.holders) // 64 + 16), 6), np.uint32),
        tops=np.empty(size, np.int64),
        heads=np.empty(room * size, np.uint32),
        path=np.empty(size, np.uint32),
    )


@kernel
def search(state: Forest, index: Index, stack: Stack, job: Job, out: Tree, skipped: Codes) -> int:
    return depth_first.walk(state, index, stack, job, out, skipped)


@implements(depth_first.open_root, Forest)
def _open_root(state: Forest, index: Index, stack: Stack, job: Job, root: int, below: int) -> int:
    found, _ = list_neighbours(index, stack, root, below, job.min_count)
    if found < 2 or job.max_size < 3:
        return found
    rows, place, path = index.rows, stack.tally, state.path
    for at in range(found):
        place[stack.item[at]] = at + 1
    top = _plant(state, 1, 0, found)
    for start in holders_of(index, root):
        line, length = unsigned(start), 0
        while rows[line] < below:
            path[unsigned(found - length)] = place[rows[line]] - 1
            length += place[rows[line]] > 0
            line += ONE
        top = _add_path(state, 1, top, found + 1 - length, found + 1, 1)
    for at in range(found):
        place[stack.item[at]] = 0
    state.tops[1] = top
    return NO_ROOM if top == NO_ROOM else found


@implements(depth_first.extend, Forest)
def _extend(
    state: Forest,
    index: Index,
    stack: Stack,
    job: Job,
    depth: int,
    chosen: int,
    begin: int,
    end: int,
    top: int,
) -> int:
    if top + end - begin > len(stack.item):
        return NO_ROOM
    nodes, tally, path = state.nodes, stack.spare, state.path
    old_root = 1 if depth == 1 else state.tops[depth - 1]
    for at in range(end - begin):
        tally[at] = 0
    node = state.heads[chosen]
    while node:
        above = nodes[node, _PARENT]
        while above != old_root:
            tally[unsigned(nodes[above, _ITEM] - begin)] += nodes[node, _COUNT]
            above = nodes[above, _PARENT]
        node = nodes[node, _SAME_ITEM]

    first = top
    for at in range(end - begin):  # The tally becomes each item's new place, or 0.
        frequent = tally[at] >= job.min_count
        stack.item[top], stack.baskets[top] = stack.item[begin + at], tally[at]
        tally[at] = top if frequent else 0
        top += frequent
    if top - first < 2 or depth + 3 > job.max_size:
        return top

    root = state.tops[depth]
    free = _plant(state, root, first, top)
    node = state.heads[chosen]
    while node:
        above, length = nodes[node, _PARENT], 0
        while above != old_root:
            path[unsigned(length)] = tally[unsigned(nodes[above, _ITEM] - begin)]
            length += path[unsigned(length)] > 0
            above = nodes[above, _PARENT]
        free = _add_path(state, root, free, 0, length, signed(nodes[node, _COUNT]))
        node = nodes[node, _SAME_ITEM]
    state.tops[depth + 1] = free
    return NO_ROOM if free == NO_ROOM else top


@step
def _plant(state: Forest, root: int, begin: int, end: int) -> int:
    """Start a tree for these listed items. Returns the first free node, or NO_ROOM."""
    if root >= len(state.nodes):
        return NO_ROOM
    state.nodes[root, _CHILD] = 0
    for at in range(begin, end):
        state.heads[at] = 0
    return root + 1


@step
def _add_path(state: Forest, root: int, free: int, start: int, end: int, count: int) -> int:
    """Add ``path[start:end]`` to a tree. Returns the first free node, or NO_ROOM."""
    nodes, parent = state.nodes, unsigned(root)
    if free == NO_ROOM or free + end - start > len(nodes):
        return NO_ROOM
    for at in range(end - 1, start - 1, -1):
        item = state.path[unsigned(at)]
        before, node = unsigned(0), unsigned(nodes[parent, _CHILD])
        while node and nodes[node, _ITEM] != item:
            before, node = node, unsigned(nodes[node, _SIBLING])
        if not node:
            node = unsigned(free)
            free += 1
            nodes[node, _ITEM], nodes[node, _COUNT], nodes[node, _PARENT] = item, 0, parent
            nodes[node, _CHILD], nodes[node, _SAME_ITEM] = 0, state.heads[item]
            state.heads[item] = node
        elif before:
            nodes[before, _SIBLING] = nodes[node, _SIBLING]
        if nodes[parent, _CHILD] != node:  # The child last used goes first: it is the likeliest.
            nodes[node, _SIBLING], nodes[parent, _CHILD] = nodes[parent, _CHILD], node
        nodes[node, _COUNT] += count
        parent = node
    return free
