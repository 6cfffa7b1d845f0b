"""Closed and maximal sets, found directly by prefix-preserving closure, as in LCM.

Each set keeps a list of all items that are frequent beside it. Those of lower rank than its last
item may still be added; the others were passed over. If one that was passed over is in every
basket of the set, the set and all below it belong to another branch.
"""

from basketry.miners.depth_first import extend, open_root
from basketry.miners.eclat import WORDS, Bits, matrix_of, narrow
from basketry.miners.index import Index
from basketry.miners.neighbours import NO_ROOM, Job, Stack, holders_of
from basketry.runtime.arrays import signed
from basketry.runtime.intrinsics import count_common, stopped
from basketry.runtime.jit import kernel, step
from basketry.sets.tree import UNKNOWN, Tree, emit

_TWIN_REACH = 32


@kernel
def search(state: Bits, index: Index, stack: Stack, job: Job, out: Tree, maximal: bool) -> int:
    """Write the sets under each root. A node that only leads to results has no count."""
    n, frames = 0, stack.frames
    for each in job.roots:
        item = signed(each)
        if _has_rarer_twin(index, item):
            continue
        count, node, depth, size, begin = index.item_counts[item], n, 1, 0, 0
        end = open_root(state, index, stack, job, item, len(index.item_counts))
        results_end = n
        while depth > 0:
            if end == NO_ROOM:
                return NO_ROOM
            if results_end > job.limit or stopped(job.stop):
                return results_end

            # Close the new set: write its item and each perfect extension, and list the others.
            emit(out, n, item, node, UNKNOWN)
            node, n, size = n, n + 1, size + 1
            kept = split = begin
            ours = True
            for at in range(begin, end):
                other = signed(stack.item[at])
                if stack.baskets[at] < count:
                    stack.item[kept], stack.baskets[kept] = other, stack.baskets[at]
                    kept += 1
                    split += other < item
                elif other < item:
                    emit(out, n, other, node, UNKNOWN)
                    node, n, size = n, n + 1, size + 1
                else:
                    ours = False
            at, end = begin, kept
            if not ours or size > job.max_size:
                at = split
            elif not maximal or end == begin:
                if node < len(out.baskets):
                    out.baskets[node] = count
                results_end = n
            elif split - begin > 1 and _all_fit(state, index, stack, job, depth, begin, split):
                at = split - 1  # Only the branch that can take every candidate may end maximal.

            while at == split and depth > 0:
                depth -= 1
                frame = frames[depth]
                node, size, begin = frame[0], frame[1], frame[2]
                at, split, end = frame[3], frame[4], frame[5]
                n = max(results_end, node + 1) if depth else results_end
            if depth > 0:
                frame = frames[depth]
                frame[0], frame[1], frame[2], frame[3], frame[4], frame[5] = (
                    node, size, begin, at + 1, split, end,
                )  # fmt: skip
                item, count, top = signed(stack.item[at]), stack.baskets[at], end
                if end - begin > 1:
                    top = extend(state, index, stack, job, depth, at, begin, end, end)
                depth, begin, end = depth + 1, end, top
    return n


@step
def _all_fit(
    state: Bits, index: Index, stack: Stack, job: Job, depth: int, begin: int, end: int
) -> bool:
    """Whether the set stays frequent with all of the listed items added at once."""
    if not narrow(state, index, depth, signed(stack.item[end - 1])):
        return False
    words, matrix = state.shape[WORDS], matrix_of(state, index)
    path = state.paths[depth * words :]
    for at in range(end - 2, begin - 1, -1):
        row = matrix[state.row_of[stack.item[at]] :]
        if count_common(path, 0, row, 0, words) < job.min_count:
            return False
        for word in range(words):
            path[word] &= row[word]
    return True


@step
def _has_rarer_twin(index: Index, root: int) -> bool:
    """Whether one of the next few ranks is in all of the root's baskets, so that it has no sets.

    This spares a huge basket from being scanned once for each of its items.
    """
    ours = holders_of(index, root)
    for other in range(root + 1, min(root + _TWIN_REACH, len(index.item_counts))):
        theirs = holders_of(index, other)
        if len(theirs) == len(ours) == index.item_counts[root]:
            place = 0
            while place < len(ours) and ours[place] == theirs[place]:
                place += 1
            if place == len(ours):
                return True
    return False
