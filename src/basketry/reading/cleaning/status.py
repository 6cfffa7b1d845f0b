"""Lines that a status column marks as never sold."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from basketry.reading.cleaning.flags import FALSE
from basketry.reading.cleaning.numbers import UNKNOWN
from basketry.reading.recognition.names import plain

Marks = NDArray[np.int8]
#: Any other line is marked 0.
BLANK, CANCELLED = 1, 2

#: "Refund" is a kind of line. "Refunded" is not here: that order was bought, and later returned.
_CANCELLED = r"^(wc-)?(cancell?ed|cancell?ation|void(ed)?|failed|trash|refund|return|credit note)$"


def marks(status: pl.Series) -> Marks:
    words = status.cast(pl.String).str.strip_chars().str.to_lowercase().fill_null("")
    blank = words.is_in(UNKNOWN)
    if plain(status.name).removeprefix("is").startswith(("cancel", "void")):
        cancelled = ~blank & ~words.is_in([*FALSE, "0", plain(status.name), status.name.lower()])
    else:
        cancelled = words.str.contains(_CANCELLED)
    return (cancelled.cast(pl.Int8) * CANCELLED + blank.cast(pl.Int8) * BLANK).to_numpy()
