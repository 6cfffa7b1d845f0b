"""Items from the most frequent down: the order in which the paper's f takes them."""

import numpy as np
import polars as pl

from basketry.planning.source import Source
from basketry.runtime.arrays import Codes


def ranked(baskets: Source, ties: str | None, least: int = 1) -> Codes:
    """The items in at least ``least`` baskets. ``ties=None`` is for when no cut is made."""
    codes = np.flatnonzero(baskets.item_counts >= least)
    if ties == "first_seen":
        codes = codes[np.argsort(baskets.first_seen[codes], kind="stable")]
    elif ties == "label" and baskets.labels.dtype != pl.String:
        codes = codes[baskets.labels.gather(codes).cast(pl.String).arg_sort().to_numpy()]
    return codes[np.argsort(-baskets.item_counts[codes], kind="stable")].astype(np.uint32)


def count_at(baskets: Source, f: int) -> int:
    """The count of the f-th most frequent item, or 0 if there are fewer items."""
    counts = baskets.item_counts
    return int(np.partition(counts, -f)[-f]) if f <= len(counts) else 0
