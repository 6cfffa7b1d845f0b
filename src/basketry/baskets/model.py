"""Baskets as integer item codes, with a table of labels."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from basketry.runtime.arrays import Codes, Counts


@dataclass(frozen=True, eq=False, repr=False)
class Baskets:
    """Sets of items. Basket ``b`` holds the codes ``items[offsets[b]:offsets[b + 1]]``.

    A basket's codes are distinct and in no particular order.
    """

    offsets: Counts
    items: Codes
    #: The label of each code: distinct and ascending, so that codes sort as their labels do.
    labels: pl.Series
    #: The number of baskets that hold each item, at least 1.
    item_counts: Counts
    #: For each item, a number that is smaller the earlier the item first appears in the input.
    first_seen: Counts

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def n_items(self) -> int:
        return len(self.labels)

    @property
    def sizes(self) -> Counts:
        """The number of items in each basket."""
        return np.diff(self.offsets)
