"""Long arrays of numbers, compressed into one block that the page unpacks as they were."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike

#: What stands for an array in the JSON: where it starts and ends in the block.
Packed = dict[str, list[int]]


class Numbers:
    def __init__(self) -> None:
        self._compressor = zlib.compressobj(1)
        self._block = bytearray()
        self._length = 0

    def add(self, values: ArrayLike) -> Packed:
        """Null becomes NaN."""
        floats = np.ascontiguousarray(values, "<f8")
        self._block += self._compressor.compress(floats.data)
        start, self._length = self._length, self._length + len(floats)
        return {"packed": [start, self._length]}

    def finish(self) -> str:
        return base64.b64encode(self._block + self._compressor.flush()).decode()
