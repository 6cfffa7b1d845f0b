"""Turn columns of labels back into a tree of sets."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from basketry.errors import BasketryError
from basketry.runtime.arrays import Codes, Counts, offsets_of
from basketry.sets.labelled import LabelledSets
from basketry.sets.lookup import Lookup
from basketry.sets.tree import UNKNOWN


def sets_of(lists: pl.Series, counts: Counts) -> tuple[LabelledSets, Codes]:
    """The distinct sets among these lists of labels, with their counts, and the node of each."""
    lengths = lists.list.len().fill_null(0).to_numpy()
    flat = lists.explode() if len(lists) else pl.Series(dtype=lists.dtype.inner)  # type: ignore[attr-defined]
    if not lengths.all() or flat.has_nulls():
        raise BasketryError("Each row of this table must name its items, and some do not.")
    flat = flat if flat.dtype.is_integer() else flat.cast(pl.String)
    labels = flat.unique().sort()
    codes: ArrayLike = (
        flat.replace_strict(labels, np.arange(len(labels), dtype=np.uint32)) if len(flat) else []
    )
    return sets_from_codes(offsets_of(lengths), np.asarray(codes, np.uint32), counts, labels)


def sets_from_codes(
    offsets: Counts, codes: Codes, counts: Counts, labels: pl.Series
) -> tuple[LabelledSets, Codes]:
    """As ``sets_of``, for runs of codes."""
    # The largest count of a set that holds an item is the best guess at that item's own.
    most = np.zeros(len(labels), np.int64)
    np.maximum.at(most, codes, np.repeat(counts, np.diff(offsets)))
    by_rank = np.argsort(-most, kind="stable").astype(np.uint32)
    lookup = Lookup(np.full(len(labels), UNKNOWN, np.int64))
    nodes = lookup.add_lists(offsets, ascending(offsets, np.argsort(by_rank)[codes]))
    lookup.tree.baskets[nodes] = counts
    return LabelledSets(lookup.tree, by_rank, labels), nodes


def ascending(offsets: Counts, values: Counts | Codes) -> Codes:
    """The values, sorted within each run."""
    runs = np.repeat(np.arange(len(offsets) - 1, dtype=np.uint64) << 32, np.diff(offsets))
    return np.sort(runs | values.astype(np.uint64)).astype(np.uint32)


def check_columns(
    frame: pl.DataFrame, noun: str, lists: Sequence[str], counts: Sequence[str]
) -> None:
    for name in (*lists, *counts):
        dtype = frame.schema.get(name, pl.Null())
        fits = isinstance(dtype, pl.List) if name in lists else dtype.is_integer()
        if not fits or frame[name].has_nulls():
            held = "a list of labels" if name in lists else "a whole number"
            raise BasketryError(f"A table of {noun} needs a column {name!r}, with {held} a row.")


def counts_in(frame: pl.DataFrame, name: str) -> Counts:
    return np.array(frame[name].to_numpy(), np.int64)
