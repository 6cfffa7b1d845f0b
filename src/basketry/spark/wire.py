"""Whole arrays as single binary cells, so that Spark moves a few rows and never looks inside."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray


def cell(values: NDArray[Any] | bytes) -> pa.Array:
    """A column of one row that holds the values, with no copy."""
    data = pa.py_buffer(values)
    ends = pa.py_buffer(np.array([0, data.size], np.int64))
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, data])


def array(value: pa.Scalar, dtype: DTypeLike) -> NDArray[Any]:
    """A copy, since kernels are compiled for aligned, writable arrays."""
    return np.frombuffer(value.as_buffer(), dtype).copy()


def frame_cell(frame: pl.DataFrame) -> pa.Array:
    return cell(frame.write_ipc_stream(None).getvalue())


def frame(value: pa.Scalar) -> pl.DataFrame:
    return pl.read_ipc_stream(value.as_py())


def rows(batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, pa.Scalar]]:
    for batch in batches:
        for row in range(batch.num_rows):
            yield {name: batch[name][row] for name in batch.schema.names}
