"""Kernels that number the cells of a large CSV file straight from its bytes.

Polars would first make a string of every cell, and finding the distinct ones would then take
longer than its whole parse. Blocks are well-formed, hold no NUL and end in ``PADDING``.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from basketry.runtime.arrays import Codes, Counts, Words
from basketry.runtime.intrinsics import lowest_bit
from basketry.runtime.jit import kernel

Bytes = NDArray[np.uint8]

PADDING = bytes(64)
#: Ends each stored cell. UTF-8 never holds this byte.
END = 0xFF


def _load(context: Any, builder: Any, kind: Any, values: Any, loaded: Any) -> Any:
    address = builder.gep(context.make_array(kind)(context, builder, values[0]).data, [values[1]])
    return builder.load(builder.bitcast(address, loaded.as_pointer()), align=1)


def _matches(_: Any, data: Any, at: Any, byte: Any) -> Any:
    """A bit for each of the 64 bytes from ``data[at]`` on that equals ``byte``."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        one = builder.insert_element(vector(None), values[2], ir.IntType(32)(0))
        every = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), 64)(None))
        equal = builder.icmp_unsigned("==", _load(context, builder, data, values, vector), every)
        return builder.bitcast(equal, ir.IntType(64))

    return types.uint64(data, types.int64, types.uint8), generate


def _word_at(_: Any, data: Any, at: Any) -> Any:
    """The 8 bytes from ``data[at]`` on, the first in the lowest place."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _load(context, builder, data, values, ir.IntType(64))

    return types.uint64(data, types.int64), generate


matches = intrinsic(_matches)
word_at = intrinsic(_word_at)


@kernel
def find_cells(data: Bytes, delimiter: int, starts: Codes, rows: Codes) -> int:
    """Note where each cell starts and which cell starts each row, and return the number of rows."""
    one = np.uint64(1)
    cell = row = quoted = np.uint64(0)
    starts[0] = rows[0] = 0
    for base in range(0, len(data) - 64, 64):
        inside = matches(data, base, 34)
        shift = one
        while inside and shift < 64:  # A running XOR marks what lies between quotes.
            inside ^= inside << shift
            shift += shift
        inside ^= quoted
        quoted = np.uint64(np.int64(inside) >> 63)
        line_feeds = matches(data, base, 10)
        ends = (matches(data, base, delimiter) | line_feeds) & ~inside
        while ends:
            bit = lowest_bit(ends)
            ends &= ends - one
            cell += one
            starts[cell] = base + bit + 1
            rows[row + one] = cell
            row += (line_feeds >> np.uint64(bit)) & one
    return np.int64(row)  # type: ignore[return-value]


@kernel
def number_cells(
    data: Bytes,
    starts: Codes,
    rows: Codes,
    column: int,
    slots: Words,
    hashes: Words,
    stored: Words,
    state: Counts,
    out: Codes,
) -> int:
    """Number one column's cells, and return how many were done before room ran out.

    Distinct cells lie in ``stored``, each closed by ``END`` and padded to whole words. A slot
    holds a cell's place there above its number plus 1. ``hashes`` holds a cell's hash above its
    place. ``state`` is the count of cells, of words in use, and of cells that have a slot.
    """
    one, half, low = np.uint64(1), np.uint64(32), np.uint64(0xFFFFFFFF)
    count, used, mask = np.uint64(state[0]), np.uint64(state[1]), np.uint64(len(slots) - 1)
    for number in range(state[2], state[0]):
        slot = (hashes[number] >> half) & mask
        while slots[slot]:
            slot = (slot + one) & mask
        slots[slot] = (hashes[number] << half) | np.uint64(number + 1)
    done = 0
    while done < len(out) and count < len(hashes):
        cell = np.uint64(rows[np.uint64(done)] + column)
        at = end = 0
        if cell < rows[np.uint64(done + 1)]:
            at, end = np.int64(starts[cell]), np.int64(starts[cell + one]) - 1
            end -= (end > at) & (data[np.uint64(max(end - 1, 0))] == 13)
            if data[np.uint64(at)] == 34:
                at, end = at + 1, end - 1
        if np.int64(used) + ((end - at) >> 3) >= len(stored):
            break
        # The cell is written after the last stored one, and stays there if it proves to be new.
        last, mixed = used, one
        while True:
            word = word_at(data, at)
            if end - at < 8:
                bits = np.uint64(8 * (end - at))
                word = (word & ((one << bits) - one)) | (np.uint64(END) << bits)
            stored[last] = word
            mixed = (mixed ^ word) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> half
            at += 8
            if at > end:
                break
            last += one
        mixed = (mixed * np.uint64(0xD6E8FEB86659FD93)) & ~low
        slot = (mixed >> half) & mask
        while slots[slot]:
            theirs, ours = slots[slot] >> half, used
            while ours <= last and stored[theirs] == stored[ours]:
                theirs, ours = theirs + one, ours + one
            if ours > last:
                break
            slot = (slot + one) & mask
        if not slots[slot]:
            hashes[count] = mixed | used
            count += one
            slots[slot] = (used << half) | count
            used = last + one
        out[np.uint64(done)] = slots[slot] - one
        done += 1
    state[0] = state[2] = count
    state[1] = used
    return done
