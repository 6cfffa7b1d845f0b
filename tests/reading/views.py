"""Baskets as plain Python, checked against their invariants on the way."""

from collections import Counter
from itertools import pairwise

import numpy as np


def contents(baskets):
    labels, items = baskets.labels.to_list(), baskets.items.tolist()
    rows = [items[start:end] for start, end in pairwise(baskets.offsets.tolist())]
    assert (baskets.offsets.dtype, baskets.items.dtype) == (np.int64, np.uint32)
    assert (baskets.offsets[0], baskets.offsets[-1]) == (0, len(items))
    assert labels == sorted(set(labels))
    assert all(len(row) == len(set(row)) for row in rows)
    assert dict(enumerate(baskets.item_counts.tolist())) == Counter(items)
    assert len(set(baskets.first_seen.tolist())) == len(labels) == len(baskets.item_counts)
    return [{labels[code] for code in row} for row in rows]


def sets(text):
    """``"tea,jam / oat"`` as a list of sets."""
    return [set(filter(None, map(str.strip, row.split(",")))) for row in text.split("/")]
