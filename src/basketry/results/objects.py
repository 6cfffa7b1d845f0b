"""Columns of Python lists, for pandas."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from basketry.runtime.arrays import Codes, Counts


def python_lists(column: pl.Series) -> NDArray[np.object_]:
    """A list of its own for each row. Polars gives arrays, on which ``==`` and ``+`` differ."""
    with _no_collection():
        return np.fromiter(column.to_list(), object, len(column))


def label_objects(
    offsets: Counts, codes: Codes, labels: list[Any], kind: Callable[[Any], Any] = list
) -> NDArray[np.object_]:
    """Each run of codes as a ``kind`` of labels. All rows share one object for each label."""
    sizes, objects = np.diff(offsets), np.fromiter(labels, object, len(labels))
    out = np.empty(len(sizes), object)
    with _no_collection():
        for size in np.flatnonzero(np.bincount(sizes)):
            rows = np.flatnonzero(sizes == size)
            table = objects[codes[offsets[rows, None] + np.arange(size)]]
            # zip hands out one tuple again and again, so no list is made only to be dropped.
            made = (
                table.tolist() if kind is list else map(kind, zip(*table.T.tolist(), strict=True))
            )
            out[rows] = np.fromiter(made, object, len(rows))
    return out


@contextmanager
def _no_collection() -> Iterator[None]:
    """Python would search the new lists for cycles again and again, at several times their cost."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
