"""Collect the rows of tasks whose number of rows is not known beforehand, within a limit.

A task writes the rows that fit in the columns that it is given, and counts all of them. So a
result that is too large is found out by counting, before any memory is spent on it.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from basketry.runtime.parallel import Stop, stream

Task = TypeVar("Task")
Columns = tuple[NDArray[Any], ...]

#: Rows in each thread's buffer. A task with more is run again, into columns of the right size.
BUFFER_ROWS = 1 << 21
#: Rows that are kept before the whole result is known to fit.
UNCHECKED_ROWS = 1 << 24


class Overflow(Exception):
    """There are more rows than the limit: at least ``rows`` sets, or rules."""

    def __init__(self, rows: int, of_rules: bool = False) -> None:
        super().__init__(rows, of_rules)
        self.rows, self.of_rules = rows, of_rules


class Collector(Generic[Task]):
    """Runs ``fill(task, columns, stop)``, which may stop counting once it has passed ``limit``."""

    def __init__(
        self, fill: Callable[[Task, Columns, Stop], int], dtypes: Sequence[DTypeLike], limit: int
    ) -> None:
        self._fill, self._dtypes, self._limit = fill, dtypes, limit
        self._local = threading.local()

    def piece(self, task: Task, stop: Stop) -> Columns:
        """The rows of one task."""
        rows, piece = self._attempt(task, stop)
        if piece is None:
            self._fill(task, piece := self._allocate(rows), stop)
        return piece

    def gather(self, tasks: Sequence[Task], stage: str) -> Columns:
        """The rows of all tasks, in order. The limit applies to their sum."""
        total, parts = 0, []
        for number, (rows, piece) in enumerate(stream(self._attempt, tasks, stage)):
            if total + rows > self._limit:
                raise Overflow(total + rows)
            kept = [piece] if piece is not None and total + rows <= UNCHECKED_ROWS else []
            parts.append((tasks[number], slice(total, total + rows), kept))
            total += rows
        if len(parts) == 1 and parts[0][2]:
            return parts[0][2][0]
        self._local = threading.local()
        columns = self._allocate(total)

        def place(share: list[tuple[Task, slice, list[Columns]]], stop: Stop) -> None:
            for task, rows, kept in share:
                if kept:
                    for column, part in zip(columns, kept.pop(), strict=True):
                        column[rows] = part
                else:
                    self._fill(task, tuple(column[rows] for column in columns), stop)

        # Small copies share a task, as handing one to a thread costs more than making it.
        step = max(1, len(parts) * (1 << 17) // max(1, total))
        shares = [parts[start : start + step] for start in range(0, len(parts), step)]
        for _ in stream(place, shares, stage):
            pass
        return columns

    def _attempt(self, task: Task, stop: Stop) -> tuple[int, Columns | None]:
        if not hasattr(self._local, "buffer"):
            self._local.buffer = self._allocate(BUFFER_ROWS)
        buffer = self._local.buffer
        rows = self._fill(task, buffer, stop)
        if rows > self._limit:
            raise Overflow(rows)
        return rows, tuple(c[:rows].copy() for c in buffer) if rows <= BUFFER_ROWS else None

    def _allocate(self, rows: int) -> Columns:
        return tuple(np.empty(rows, dtype) for dtype in self._dtypes)
