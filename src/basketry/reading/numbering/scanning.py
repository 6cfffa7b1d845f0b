"""Kernels that number the cells of a CSV file straight from its bytes.

Polars would first make a string of every cell, and finding the distinct ones would then take
longer than its whole parse. Blocks are well-formed, hold no NUL and end in ``PADDING`` zeros.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from basketry.runtime.arrays import ONE, Codes, Counts, Words, signed, unsigned
from basketry.runtime.intrinsics import lowest_bit
from basketry.runtime.jit import kernel, step

Bytes = NDArray[np.uint8]

PADDING = 64
# UTF-8 never holds the bytes FD to FF. One ends each cell, and two mark the keys that are no text.
END, HASHED, ZERO = 0xFF, 0xFE << 56, 0xFD << 48
QUOTE, LINE_FEED, RETURN = b'"\n\r'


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


@step
def cell_word(data: Bytes, at: int, end: int) -> Any:
    """The next 8 bytes of a cell. Where it has fewer, ``END`` and zeros follow them."""
    bits = unsigned(8 * min(end - at, 7))
    word = word_at(data, at)
    return word if end - at >= 8 else (word & ((ONE << bits) - ONE)) | (unsigned(END) << bits)


@step
def short_key(word: Any, length: int) -> Any:
    """The word of a short cell, or its value if it is a plain number: near values need no hash."""
    zeros, high = unsigned(0x3030303030303030), unsigned(0xF0F0F0F0F0F0F0F0)
    digits = (word ^ zeros) << unsigned(64 - 8 * max(length, 1))
    leading_zero = (length > 1) & (word & unsigned(0xFF) == unsigned(0x30))
    if leading_zero | ((digits | (digits + unsigned(0x0606060606060606))) & high != unsigned(0)):
        return word
    digits = (digits * unsigned(10 << 8 | 1)) >> unsigned(8) & unsigned(0x00FF00FF00FF00FF)
    digits = (digits * unsigned(100 << 16 | 1)) >> unsigned(16) & unsigned(0x0000FFFF0000FFFF)
    return (digits * unsigned(10_000 << 32 | 1)) >> unsigned(32) | unsigned(ZERO)


@kernel
def find_cells(data: Bytes, delimiter: int, starts: Codes, rows: Codes) -> int:
    """Note where each cell starts and which cell starts each row, and return the number of rows."""
    cell = row = quoted = unsigned(0)
    starts[0] = rows[0] = 0
    for base in range(0, len(data) - PADDING, 64):
        inside = matches(data, base, QUOTE)
        if inside:
            for power in range(6):  # A running XOR marks what lies between quotes.
                inside ^= inside << unsigned(1 << power)
        inside ^= quoted
        quoted = unsigned(signed(inside) >> 63)
        line_feeds = matches(data, base, LINE_FEED)
        ends = (matches(data, base, delimiter) | line_feeds) & ~inside
        while ends:
            bit = lowest_bit(ends)
            ends &= ends - ONE
            cell += ONE
            starts[cell] = base + bit + 1
            rows[row + ONE] = cell
            row += (line_feeds >> unsigned(bit)) & ONE
    return signed(row)  # type: ignore[no-any-return]


@kernel
def key_cells(
    data: Bytes, starts: Codes, rows: Codes, column: int, seed: int, spans: Codes, keys: Counts
) -> None:
    """Note where one column's cells start and end, and give each a key.

    The key of a cell of up to 8 bytes is exact. That of a longer one is a hash.
    """
    for row in range(len(keys)):
        cell = unsigned(rows[row] + column)
        at = end = 0
        if cell < rows[row + 1]:
            at, end = signed(starts[cell]), signed(starts[cell + ONE]) - 1
            if end > at and data[unsigned(end - 1)] == RETURN:
                end -= 1
            if data[unsigned(at)] == QUOTE:
                at, end = at + 1, end - 1
        spans[2 * row], spans[2 * row + 1] = at, end
        if end - at <= 8:
            key = short_key(cell_word(data, at, end), end - at)
        else:
            key = unsigned(seed)
            while at < end:
                key = (key ^ cell_word(data, at, end)) * unsigned(0x9E3779B97F4A7C15)
                key ^= key >> unsigned(29)
                at += 8
            key = (key * unsigned(0xD6E8FEB86659FD93)) >> unsigned(8) | unsigned(HASHED)
        keys[row] = key


@kernel
def store_cells(
    data: Bytes, spans: Codes, numbers: Codes, count: int, places: Counts, stored: Words
) -> bool:
    """Store the cells with numbers from ``count`` on. Return whether the rest are what is stored.

    The text of a number lies in ``stored`` from its place on, closed by ``END``.
    """
    difference = unsigned(0)
    for row in range(len(numbers)):
        at, end, number = signed(spans[2 * row]), signed(spans[2 * row + 1]), numbers[row]
        if number == count:
            place = places[number]
            while at <= end:
                stored[unsigned(place)] = cell_word(data, at, end)
                at, place = at + 8, place + 1
            count += 1
            places[unsigned(count)] = place
        elif end - at > 8:
            place = places[number]
            while at <= end:
                difference |= stored[unsigned(place)] ^ cell_word(data, at, end)
                at, place = at + 8, place + 1
    return not difference
