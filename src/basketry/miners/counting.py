"""Count given sets, such as the subsets that a search passed over."""

import itertools

import numpy as np

from basketry.miners.eclat import WORDS, Bits, matrix_of, narrow, new_bits, project
from basketry.miners.index import Index, sort_into
from basketry.miners.neighbours import NO_ROOM, Stack
from basketry.miners.workspace import Workspace
from basketry.runtime.arrays import NONE, Codes, signed
from basketry.runtime.intrinsics import count_common, stopped
from basketry.runtime.jit import kernel
from basketry.runtime.parallel import Stop, stream, thread_count
from basketry.sets import tree as trees
from basketry.sets.tree import UNKNOWN, Tree


def fill_counts(index: Index, tree: Tree) -> None:
    """Count each set whose count is ``UNKNOWN``. Ranks must fall along every path."""
    targets = trees.nodes_where(tree.baskets == UNKNOWN)
    if len(targets) == 0:
        return
    roots = trees.largest_on_path(tree, tree.item.copy())[targets]
    order = np.argsort(roots, kind="stable")
    targets, roots = targets[order], roots[order]
    parts = 8 * thread_count() + len(targets) // (1 << 20)
    cuts = np.unique(np.searchsorted(roots, roots[:: 1 + len(roots) // parts]))
    workspace = Workspace(index, new_bits)

    def count(span: tuple[int, int], stop: Stop) -> None:
        workspace.run(_count, tree, targets[slice(*span)], roots[slice(*span)], stop)

    for _ in stream(count, list(itertools.pairwise([*cuts, len(roots)])), "Counting sets"):
        pass


@kernel
def _count(
    state: Bits, index: Index, stack: Stack, tree: Tree, targets: Codes, roots: Codes, stop: Stop
) -> int:
    """Count the targets, which come grouped by root. Returns how many, or NO_ROOM."""
    start, frames = 0, stack.frames
    while start < len(targets) and not stopped(stop):
        root, end, found, parent = signed(roots[start]), start, 0, -1
        while end < len(targets) and roots[end] == root:
            node = signed(targets[end])
            while tree.up[node] and node != parent:  # The last target's ancestors are listed.
                if not stack.tally[tree.item[node]]:
                    stack.tally[tree.item[node]], stack.spare[found] = 1, tree.item[node]
                    found += 1
                node -= signed(tree.up[node])
            parent = targets[end] - tree.up[targets[end]]
            end += 1
        sort_into(stack.spare, found, stack.item, 0)
        for at in range(found):
            stack.tally[stack.item[at]] = 0
        if not project(state, index, stack, root, found, NONE):
            return NO_ROOM

        # frames[d, 0] is the node whose baskets are the path at depth d, for d up to `known`.
        words, matrix = state.shape[WORDS], matrix_of(state, index)
        known, depth, parent = 1, 1, -1
        for target in targets[start:end]:
            if target - tree.up[target] != parent:
                node = parent = signed(target - tree.up[target])
                depth = 1
                while tree.up[node]:
                    frames[depth, 1] = node
                    node -= signed(tree.up[node])
                    depth += 1
                for level in range(2, depth + 1):
                    node = frames[depth + 1 - level, 1]
                    if level > known or frames[level, 0] != node:
                        if not narrow(state, index, level - 1, signed(tree.item[node])):
                            return NO_ROOM
                        frames[level, 0], known = node, level
            row = state.row_of[tree.item[target]]
            tree.baskets[target] = count_common(
                state.paths, (depth - 1) * words, matrix, row, words
            )
        start = end
    return start
