"""Put rows in order by several keys."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from basketry.runtime.arrays import Counts

_SIGN = np.uint64(1 << 63)
_LAST = np.iinfo(np.uint64).max


def key_of(column: pl.Series, descending: bool) -> NDArray[np.uint64]:
    """Unsigned integers that sort as the values do, with the undefined ones last."""
    if column.dtype.is_float():
        values = column.cast(pl.Float64).to_numpy()
        values = 0.0 - values if descending else 0.0 + values  # Either way, -0.0 becomes 0.0.
        key = (values.view(np.int64) >> 63).view(np.uint64)
        key |= _SIGN
        key ^= values.view(np.uint64)
        key[np.isnan(values)] = _LAST
        return key
    if column.dtype in (pl.Int64, pl.UInt32) and not column.has_nulls():
        key = column.cast(pl.Int64).to_numpy().view(np.uint64) ^ _SIGN
        return ~key if descending else key
    ranks = column.rank("dense", descending=descending).cast(pl.UInt64)
    return ranks.fill_null(len(column) + 1).to_numpy()


def contenders(key: NDArray[Any], n: int) -> Counts:
    """The rows that can be among the first n, whatever the later keys say."""
    if n >= len(key):
        return np.arange(len(key))
    return np.flatnonzero(key <= np.partition(key, max(n - 1, 0))[max(n - 1, 0)])


def order(keys: Sequence[NDArray[Any]], ties: Iterable[NDArray[Any]]) -> Counts:
    """The positions of the rows, by ascending keys. Rows that tie on all keep their order."""
    columns = {str(place): key for place, key in enumerate([*keys, *ties])}
    frame = pl.DataFrame(columns)
    rows = frame.select(pl.arg_sort_by(list(columns), maintain_order=True)).to_series()
    return rows.to_numpy().astype(np.int64)
