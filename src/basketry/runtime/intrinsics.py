"""Processor instructions that kernels need and Python has no words for.

LLVM picks the best form that the host has, so these run on any processor.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

#: Rows of a bit matrix are padded to this many 64-bit words: one 512-bit vector.
LANES = 8
#: The codes in one vector. An array read by vectors needs this many spare places at its end.
CODE_LANES = 16


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _call(builder: Any, name: str, returns: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(returns, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _load(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=4)


def _lanes_below(builder: Any, address: Any, value: Any) -> Any:
    """A word with one bit for each of the next codes, set where the code is below ``value``."""
    vector = ir.VectorType(cgutils.int32_t, CODE_LANES)
    zeros = ir.Constant(vector, None)
    first = builder.insert_element(zeros, builder.trunc(value, cgutils.int32_t), cgutils.int32_t(0))
    everywhere = builder.shuffle_vector(first, zeros, zeros)
    below = builder.icmp_unsigned("<", _load(builder, address, vector), everywhere)
    return builder.zext(builder.bitcast(below, ir.IntType(CODE_LANES)), ir.IntType(64))


def _count_below(_: Any, codes: Any, length: Any, value: Any) -> Any:
    """How many of ``codes[:length]``, and of the rest of their last vector, are below ``value``."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        word = ir.IntType(64)
        total = cgutils.alloca_once_value(builder, word(0))
        with cgutils.for_range_slice(builder, word(0), values[1], word(CODE_LANES)) as (at, _):
            below = _lanes_below(
                builder, _address(context, builder, codes, values[0], at), values[2]
            )
            builder.store(builder.add(builder.load(total), builder.ctpop(below)), total)
        return builder.load(total)

    return types.int64(codes, types.int64, types.int64), generate


def _reaching(_: Any, codes: Any, at: Any, least: Any) -> Any:
    """A bit for each code in the vector at ``codes[at]``, set where it is at least ``least``."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _address(context, builder, codes, values[0], values[1])
        below = _lanes_below(builder, address, values[2])
        return builder.xor(below, below.type((1 << CODE_LANES) - 1))

    return types.uint64(codes, types.int64, types.int64), generate


def _count_common(_: Any, left: Any, at: Any, right: Any, right_at: Any, words: Any) -> Any:
    """The bits set in both ``left[at:][:words]`` and ``right[right_at:][:words]``."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        word = ir.IntType(64)
        vector = ir.VectorType(word, LANES)
        rows = [
            _address(context, builder, left, values[0], values[1]),
            _address(context, builder, right, values[2], values[3]),
        ]
        total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
        with cgutils.for_range_slice(builder, word(0), values[4], word(LANES)) as (offset, _):
            first, second = (_load(builder, builder.gep(row, [offset]), vector) for row in rows)
            bits = _call(builder, f"llvm.ctpop.v{LANES}i64", vector, builder.and_(first, second))
            builder.store(builder.add(builder.load(total), bits), total)
        return _call(builder, f"llvm.vector.reduce.add.v{LANES}i64", word, builder.load(total))

    return types.int64(left, types.int64, right, types.int64, types.int64), generate


def _lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest bit set in a word that is not 0."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.uint64), generate


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load ``array[index]`` into the cache. An index past the end does no harm."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        read, keep, data = (cgutils.int32_t(value) for value in (0, 3, 1))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, read, keep, data)

    return types.void(array, types.int64), generate


def _stopped(_: Any, stop: Any) -> Any:
    """Whether another thread has set ``stop[0]``. A plain read could be lifted out of a loop."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = _address(context, builder, stop, values[0], cgutils.intp_t(0))
        return cgutils.is_not_null(builder, builder.load_atomic(address, "monotonic", 1))

    return types.boolean(stop), generate


count_below = intrinsic(_count_below)
reaching = intrinsic(_reaching)
count_common = intrinsic(_count_common)
lowest_bit = intrinsic(_lowest_bit)
prefetch = intrinsic(_prefetch)
stopped = intrinsic(_stopped)
