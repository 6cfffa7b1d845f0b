"""What mlxtend's functions share: Python collections of items, and the errors that they raise."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from basketry.errors import BasketryError
from basketry.runtime.arrays import Codes, Counts, offsets_of


class BadValue(BasketryError, ValueError):
    """Raised where mlxtend raises a ``ValueError``."""


class MissingKey(BasketryError, KeyError):
    """Raised where mlxtend raises a ``KeyError``."""

    __str__ = BasketryError.__str__  # A KeyError would put the message in quotes.


def numbered(sets: Sequence[Collection[Any]], numbers: Mapping[Any, int]) -> tuple[Counts, Codes]:
    """Offsets, and the number of each item of each set."""
    offsets = offsets_of(np.fromiter(map(len, sets), np.int64, len(sets)))
    items = map(numbers.__getitem__, chain.from_iterable(sets))
    return offsets, np.fromiter(items, np.uint32, offsets[-1])


def refuse_null_values(null_values: bool) -> None:
    if null_values:
        raise BadValue(
            "null_values=True is not supported: every support here is a share of all baskets. "
            "Drop the rows with unknown cells, or count them as not bought with df.fillna(False)."
        )
