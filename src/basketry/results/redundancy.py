"""Find the rules that a simpler rule with the same consequent already matches in confidence.

Rules are taken by rising size of antecedent. Those that survive go into a tree under their
consequent, and each later rule visits only the subsets of its antecedent that are in that tree. A
dropped rule is not needed there: whatever it would beat, the rule that beat it beats too.
"""

import numpy as np

from basketry.runtime.arrays import Codes, Counts, Floats, Mask, signed
from basketry.runtime.jit import kernel
from basketry.runtime.parallel import blocks, in_parallel
from basketry.sets.labelled import LabelledSets
from basketry.sets.lookup import ABSENT, Lookup, Table, child
from basketry.sets.tree import UNKNOWN


def redundant(sets: LabelledSets, antecedent: Codes, consequent: Codes, confidence: Floats) -> Mask:
    """A rule whose confidence is undefined neither beats another nor is beaten."""
    dropped, sizes = np.zeros(len(antecedent), np.bool_), sets.sizes[antecedent]
    sizes[np.isnan(confidence)] = 0
    levels = np.flatnonzero(np.bincount(sizes)[1:]) + 1
    if len(levels) < 2:
        return dropped
    # Floats of 0 or more order as their bits do, so a tree's counts can hold them.
    strength, ranks = confidence.view(np.int64), np.arange(len(sets.codes), dtype=np.uint32)
    # Each consequent stands as one more item, above all others, and so is a root.
    survivors = Lookup(np.full(len(ranks) + len(sets.tree.item), UNKNOWN, np.int64))
    for size in levels:
        rows = np.flatnonzero(sizes == size)
        paths = np.empty((len(rows), size + 1), np.uint32)
        paths[:, :size] = sets.flatten(antecedent[rows], ranks)[1].reshape(-1, size)
        paths[:, size] = consequent[rows] + len(ranks)
        dropped[rows] = beaten = _beaten(survivors.table, paths, strength[rows])
        if size < levels[-1]:
            kept = paths[~beaten]
            nodes = survivors.add_lists(np.arange(len(kept) + 1) * (size + 1), kept.ravel())
            survivors.tree.baskets[nodes] = strength[rows[~beaten]]
    return dropped


def _beaten(survivors: Table, paths: Codes, strength: Counts) -> Mask:
    out = np.zeros(len(paths), np.bool_)

    def block(span: tuple[int, int]) -> None:
        part, stack = slice(*span), np.empty((paths.shape[1], 2), np.int64)
        _search(survivors, paths[part], strength[part], stack, out[part])

    in_parallel(block, blocks(len(paths), 1 << 12, 1 << 15), "Dropping redundant rules")
    return out


@kernel
def _search(survivors: Table, paths: Codes, strength: Counts, stack: Counts, out: Mask) -> None:
    size = paths.shape[1] - 1
    for row in range(len(paths)):
        depth, node, place = 0, signed(paths[row, size]), size
        while place or depth:
            if not place:
                depth -= 1
                node, place = stack[depth, 0], stack[depth, 1]
                continue
            place -= 1
            subset = child(survivors, node, signed(paths[row, place]), False)
            if subset != ABSENT:
                if survivors.tree.baskets[subset] >= strength[row]:
                    out[row] = True
                    break
                stack[depth, 0], stack[depth, 1] = node, place
                depth, node = depth + 1, subset
