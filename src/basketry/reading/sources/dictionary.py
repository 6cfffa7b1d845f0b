"""The columns of large CSV files as numbers, with a dictionary of the distinct cells of each."""

import threading
from collections.abc import Sequence

import numpy as np
import polars as pl

from basketry.errors import BasketryError
from basketry.reading.sources import scanning
from basketry.runtime.arrays import Codes

_END_TO_NUL = bytes.maketrans(bytes([scanning.END]), b"\0")
_scratch = threading.local()


class Dictionary:
    """One column's distinct cells. Threads take turns, so the numbers are in no fixed order."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots = np.zeros(1 << 16, np.uint64)
        self._hashes = np.empty(1 << 15, np.uint64)
        self._stored = np.empty(1 << 17, np.uint64)
        self._state = np.zeros(3, np.int64)

    def number(self, data: scanning.Bytes, starts: Codes, rows: Codes, column: int) -> Codes:
        out, done = np.empty(len(rows) - 1, np.uint32), 0
        with self._lock:
            while True:
                tables = self._slots, self._hashes, self._stored, self._state
                done += scanning.number_cells(
                    data, starts, rows[done:], column, *tables, out[done:]
                )
                if done == len(out):
                    return out
                self._grow()

    def values(self) -> pl.Series:
        """The text of each number so far, with null for the empty cell."""
        with self._lock:
            text = self._stored[: self._state[1]].tobytes().translate(_END_TO_NUL, b"\0")
        whole = pl.Series([text[:-1].replace(b'""', b'"').decode()])
        return whole.str.split("\0")[0].replace("", None)  # type: ignore[no-any-return]

    def _grow(self) -> None:
        if self._state[0] == len(self._hashes):
            self._hashes = _longer(self._hashes, 4 if len(self._hashes) < 1 << 21 else 2)
            self._slots = np.zeros(2 * len(self._hashes), np.uint64)
            self._state[2] = 0
        else:
            self._stored = _longer(self._stored, 2)


def _longer(array: np.ndarray, times: int) -> np.ndarray:
    if len(array) * times > 1 << 31:
        raise BasketryError("A column has more distinct values than one machine can number.")
    longer = np.empty(len(array) * times, array.dtype)
    longer[: len(array)] = array
    return longer


def encode(
    block: bytes, delimiter: str, columns: Sequence[int], dictionaries: Sequence[Dictionary]
) -> tuple[list[Codes], int]:
    """The numbers of some columns of a block, and the most cells in any of its rows."""
    data = np.frombuffer(block + scanning.PADDING, np.uint8)
    if len(getattr(_scratch, "room", ())) < 2 * len(data):
        _scratch.room = np.empty(3 * len(data), np.uint32)
    starts, rows = _scratch.room[: len(data)], _scratch.room[len(data) :]
    rows = rows[: scanning.find_cells(data, ord(delimiter), starts, rows) + 1]
    pairs = zip(columns, dictionaries, strict=True)
    numbers = [dictionary.number(data, starts, rows, column) for column, dictionary in pairs]
    return numbers, int((rows[1:] - rows[:-1]).max())
