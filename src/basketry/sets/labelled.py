"""Turn the nodes of a tree into lists of item codes or labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import nanoarrow as na
import numpy as np
import polars as pl
from numpy.typing import NDArray

from basketry.runtime import memory
from basketry.runtime.arrays import Codes, Counts, offsets_of, signed
from basketry.runtime.jit import kernel
from basketry.runtime.parallel import over_blocks
from basketry.sets import tree as trees
from basketry.sets.tree import Tree, insert, members

#: Longer lists are sorted by NumPy, as sorting by insertion is quadratic.
_LONG = 1000
_BYTES_PER_LABEL = 20


@dataclass(frozen=True, eq=False)
class LabelledSets:
    """A tree, and what its items stand for. ``nodes=None`` means every node, in order."""

    tree: Tree
    #: The code of each item of the tree.
    codes: Codes
    #: The label of each code, ascending.
    labels: pl.Series

    @cached_property
    def sizes(self) -> Codes:
        return trees.sizes(self.tree)

    def lists(self, nodes: Codes | None) -> tuple[Counts, Codes]:
        """Offsets, and the ascending codes of each set."""
        return self.flatten(nodes, self.codes)

    def series(self, name: str, nodes: Codes | None) -> pl.Series:
        """A column that holds each set as a list of labels, ascending."""
        if nodes is not None and not self.tree.up.any():  # Every set is one item.
            labels = self.labels.gather(pl.Series(self.codes[self.tree.item]))
            return list_series(name, np.arange(len(nodes) + 1), labels.gather(pl.Series(nodes)))
        if self.labels.dtype.is_integer() and self.labels.dtype != pl.Int128:
            offsets, values = self.flatten(nodes, self.labels.to_numpy()[self.codes])
            return list_series(name, offsets, pl.Series(values))
        offsets, codes = self.lists(nodes)
        return list_series(name, offsets, self.labels.gather(pl.Series(codes)))

    def label_order(self, nodes: Codes | None) -> Codes:
        """A number for each set, by which the sets sort as their lists of labels do."""
        if nodes is None:
            nodes = trees.every_node(self.tree)
        used = np.zeros(len(self.tree.item), np.bool_)
        used[nodes] = True
        distinct = trees.nodes_where(used)
        offsets, codes = self.lists(distinct)
        order = list_series("", offsets, pl.Series(codes)).arg_sort().to_numpy()
        place = np.empty(len(used), np.uint32)
        place[distinct[order]] = np.arange(len(order), dtype=np.uint32)
        return place[nodes]

    def flatten(self, nodes: Codes | None, values: NDArray[Any]) -> tuple[Counts, NDArray[Any]]:
        """Offsets, and the ascending ``values`` of each set's items."""
        tree, sizes = self.tree, self.sizes
        whole = nodes is None
        rows = np.empty(0, np.uint32) if nodes is None else nodes
        lengths = sizes if whole else sizes[rows]
        offsets = offsets_of(lengths)
        memory.ensure(
            int(offsets[-1]) * _BYTES_PER_LABEL, "The table", "Filter it, or take its head, first."
        )
        out = np.empty(offsets[-1], values.dtype)
        over_blocks(
            lambda start, end: _write(tree, whole, rows, start, end, values, offsets, out),
            len(lengths),
            "Building the table",
        )
        if len(values) > _LONG:
            for row in np.flatnonzero(lengths > _LONG):
                out[offsets[row] : offsets[row + 1]].sort()
        return offsets, out


def list_series(name: str, offsets: Counts, values: pl.Series) -> pl.Series:
    """A column of lists over these values, with no copy."""
    if len(values) == 0:
        return pl.Series(name, [[]] * (len(offsets) - 1), pl.List(values.dtype))
    (flat,) = na.c_array_stream(values.rechunk())
    lists = na.c_array_from_buffers(
        na.large_list(flat.schema),
        len(offsets) - 1,
        [None, offsets],
        children=[flat],
        validation_level="none",
    )
    return pl.Series(name, lists)


@kernel
def _write(
    tree: Tree,
    whole: bool,
    rows: Codes,
    start: int,
    end: int,
    values: NDArray[Any],
    offsets: Counts,
    out: NDArray[Any],
) -> None:
    for row in range(start, end):
        node = row if whole else signed(rows[row])
        at, size = offsets[row], offsets[row + 1] - offsets[row]
        parent = node - tree.up[node]
        if whole and parent >= start:  # The parent's list is already there to copy.
            insert(out, offsets[parent], at, size - 1, values[tree.item[node]])
        elif size <= _LONG:
            members(tree, node, values, out, at)
        else:
            for place in range(at, at + size):
                out[place] = values[tree.item[node]]
                node -= tree.up[node]
