"""A short text that tells whether two runs saw the same baskets, whatever the order of the rows."""

import hashlib
import json
from typing import Any

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.planning.source import Source
from basketry.runtime.arrays import Codes, Counts, Words
from basketry.runtime.parallel import over_blocks


def fingerprint(baskets: Source | None, ties: str | None = None) -> str | None:
    """None if it cannot be taken. The order of rows counts only where it settles ties.

    Baskets that are held elsewhere take part through a method ``content_sum(keys)``, which adds
    up this module's ``content_sum`` over their parts.
    """
    if baskets is None or not (isinstance(baskets, Baskets) or hasattr(baskets, "content_sum")):
        return None
    # By text, as 7 in a CSV file and the integer 7 in a Parquet file make the same rules.
    texts = baskets.labels.cast(pl.String)
    order = texts.arg_sort().to_numpy()
    keys = np.empty(len(order), np.uint64)
    keys[order] = _mixed(np.arange(1, len(order) + 1, dtype=np.uint64))
    if isinstance(baskets, Baskets):
        offsets, items = baskets.offsets, baskets.items
        total = sum(
            over_blocks(
                lambda start, end: content_sum(offsets[start : end + 1], items, keys),
                len(baskets),
                "Taking a fingerprint",
            )
        )
    else:
        total = baskets.content_sum(keys)
    content = _digest([len(baskets), total % (1 << 64), texts.gather(order).to_list()])
    if ties != "first_seen":
        return content
    ranking = np.lexsort((baskets.first_seen[order], -baskets.item_counts[order]))
    return f"{content}/{_digest(ranking.tolist())}"


def content_sum(offsets: Counts, items: Codes, keys: Words) -> int:
    """A sum over baskets of a hash of each one's distinct items, so that no order matters."""
    running = np.zeros(offsets[-1] - offsets[0] + 1, np.uint64)
    np.cumsum(keys.take(items[offsets[0] : offsets[-1]]), out=running[1:])
    return int(_mixed(np.diff(running[offsets - offsets[0]])).sum())


def _mixed(words: Words) -> Words:
    """The finaliser of SplitMix64. Library hashes may change between versions; this cannot."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        words = (words ^ (words >> np.uint64(shift))) * np.uint64(factor)
    return words ^ (words >> np.uint64(31))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
