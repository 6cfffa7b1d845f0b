"""A result as frames of bounded size, so that no writer holds the labels of all its rows."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

import polars as pl

from basketry.runtime.parallel import stream

if TYPE_CHECKING:
    from basketry.results.base import Result

T = TypeVar("T")

ROWS = 1 << 15


def rendered(result: "Result", render: Callable[[pl.DataFrame, int], T]) -> Iterator[T]:
    """``render(frame, its first row)`` for each slice in order, made ahead on other threads.

    An empty result has one empty slice, which has the columns.
    """

    def work(start: int, _stop: object) -> T:
        return render(result.take(slice(start, start + ROWS)).to_polars(), start)

    return stream(work, range(0, max(len(result), 1), ROWS), "Writing")
