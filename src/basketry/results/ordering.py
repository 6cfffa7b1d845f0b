"""Put rows in order by several keys."""

from collections.abc import Iterator, Sequence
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
        key: NDArray[np.uint64] = (values.view(np.int64) >> 63).view(np.uint64)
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


def order(keys: Sequence[NDArray[Any]]) -> Counts:
    """The positions of the rows, by ascending unsigned keys. Rows that tie keep their order.

    A radix sort whose digits fill a word but for the row's place. NumPy sorts bare words with
    vector instructions, several times as fast as comparing key by key where many rows tie.
    """
    rows = np.arange(len(keys[0]))
    places, place_bits = rows.astype(np.uint64), len(rows).bit_length()
    for digit in _digits(keys, 64 - place_bits) if len(rows) else ():
        words = digit.take(rows) << place_bits | places
        words.sort()
        rows = rows.take(words.view(np.int64) & (1 << place_bits) - 1)
    return rows


def _digits(keys: Sequence[NDArray[Any]], bits: int) -> Iterator[NDArray[np.uint64]]:
    """The bits in which the keys differ, laid end to end and cut up, from the lowest."""
    digit, used = np.zeros(len(keys[0]), np.uint64), 0
    for key in reversed(keys):
        rest = (key - key.min()).astype(np.uint64, copy=False)
        width = int(rest.max()).bit_length()
        while width:
            if used == bits:
                yield digit
                digit, used = np.zeros_like(digit), 0
            taken = min(width, bits - used)
            digit |= (rest & (1 << taken) - 1) << used
            rest >>= taken
            width, used = width - taken, used + taken
    yield digit
