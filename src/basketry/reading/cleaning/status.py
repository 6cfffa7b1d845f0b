"""Orders that a status column marks as never sold."""

import numpy as np
import polars as pl

from basketry.reading.cleaning.numbers import UNKNOWN
from basketry.reading.recognition.names import plain
from basketry.runtime.arrays import Codes, Mask

#: A refunded order is not here: like an order that was later returned, it was bought.
_CANCELLED = r"^(wc-)?(cancell?ed|cancell?ation|void(ed)?|failed|trash)$"


def cancelled_rows(status: pl.Series, baskets: Codes, n_baskets: int) -> Mask:
    """Shops write an order's status on its first line only, so a blank follows its order."""
    words = status.cast(pl.String).str.strip_chars().str.to_lowercase().fill_null("")
    blank = words.is_in(UNKNOWN)
    marked = words.str.contains(_CANCELLED)
    if plain(status.name).startswith(("cancel", "iscancel")):
        marked = ~blank & ~words.is_in(["false", "no", "n", "f", "0"])
    places, cancelled = np.minimum(baskets, n_baskets), marked.to_numpy()
    orders = np.zeros(n_baskets + 1, bool)
    orders[places[cancelled]] = True
    rows: Mask = (cancelled | (blank.to_numpy() & orders[places])) & (places < n_baskets)
    return rows
