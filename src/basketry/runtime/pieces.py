"""Collect the rows of tasks whose number of rows is not known beforehand, within a limit.

A task writes the rows that fit in the columns that it is given, and counts all of them. So a
result that is too large is found out by counting, before any memory is spent on it.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from basketry.runtime.parallel import Stop, in_parallel, stream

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


class _Part(NamedTuple, Generic[Task]):
    task: Task
    rows: slice
    #: The task's rows until they are copied, unless they were only counted.
    kept: list[Columns]


class Collector(Generic[Task]):
    """Runs ``fill(task, columns, stop)``, which may stop counting once it has passed ``limit``.

    ``count_first`` is for tasks that take less time to run again than their rows take to copy.
    """

    def __init__(
        self,
        fill: Callable[[Task, Columns, Stop], int],
        dtypes: Sequence[DTypeLike],
        limit: int,
        count_first: bool = False,
    ) -> None:
        self._fill, self._dtypes, self._limit = fill, dtypes, limit
        self._room, self._local = 0 if count_first else BUFFER_ROWS, threading.local()

    def piece(self, task: Task, stop: Stop) -> Columns:
        """The rows of one task."""
        rows, piece = self._attempt(task, stop, reuse=True)
        if piece is not None:
            return tuple(column.copy() for column in piece)
        self._fill(task, piece := self._allocate(rows), stop)
        return piece

    def gather(self, tasks: Sequence[Task], stage: str) -> Columns:
        """The rows of all tasks, in order. The limit applies to their sum."""
        total, parts = 0, []
        for number, (rows, piece) in enumerate(stream(self._attempt, tasks, stage)):
            if total + rows > self._limit:
                raise Overflow(total + rows)
            kept = [piece] if piece is not None and total + rows <= UNCHECKED_ROWS else []
            parts.append(_Part(tasks[number], slice(total, total + rows), kept))
            total += rows
        if len(parts) == 1 and parts[0].kept:
            return tuple(column.copy() for column in parts[0].kept[0])
        self._local = threading.local()
        columns = self._allocate(total)

        def copy(part: _Part[Task]) -> None:
            for column, piece in zip(columns, part.kept.pop(), strict=True):
                column[part.rows] = piece

        def run_again(part: _Part[Task], stop: Stop) -> None:
            self._fill(part.task, tuple(column[part.rows] for column in columns), stop)

        dropped = [part for part in parts if not part.kept]
        in_parallel(copy, [part for part in parts if part.kept], stage)
        for _ in stream(run_again, dropped, stage):
            pass
        return columns

    def _attempt(self, task: Task, stop: Stop, reuse: bool = False) -> tuple[int, Columns | None]:
        """The rows lie in this thread's buffer, where the next task's follow or replace them."""
        local = self._local
        if not hasattr(local, "free") or len(local.free[0]) < self._room:
            local.free = self._allocate(2 * self._room)
        rows = self._fill(task, tuple(column[: self._room] for column in local.free), stop)
        if rows > self._limit:
            raise Overflow(rows)
        if rows > self._room:
            return rows, None
        piece = tuple(column[:rows] for column in local.free)
        if not reuse:
            local.free = tuple(column[rows:] for column in local.free)
        return rows, piece

    def _allocate(self, rows: int) -> Columns:
        return tuple(np.empty(rows, dtype) for dtype in self._dtypes)
