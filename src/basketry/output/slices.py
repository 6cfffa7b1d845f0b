"""A result as frames of bounded size, so that no writer holds the labels of all its rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from basketry.runtime import progress

if TYPE_CHECKING:
    from basketry.results.base import Result

ROWS = 1 << 17


def frames(result: "Result", rows: int = ROWS) -> Iterator[pl.DataFrame]:
    """The rows in order. An empty result gives one empty frame, which has the columns."""
    total = len(result)
    if total <= rows:
        yield result.to_polars()
        return
    for start in range(0, total, rows):
        progress.report("Writing", start / total)
        yield result.take(np.arange(start, min(start + rows, total))).to_polars()
