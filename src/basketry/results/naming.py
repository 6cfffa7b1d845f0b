"""Find the items that a user names among those of a result."""

from typing import Any

import numpy as np
import polars as pl

from basketry.baskets.labels import positions, unknown_item
from basketry.options.checks import several
from basketry.planning.source import Source
from basketry.runtime.arrays import Codes


def codes_among(known: pl.Series, labels: Any, baskets: Source | None) -> Codes:
    """Where these labels are in ``known``. An item that only the baskets have is left out."""
    wanted = several(labels)
    found = positions(wanted, (known,), False)
    codes = [code for code in found if code >= 0]
    if others := [label for label, code in zip(wanted, found, strict=True) if code < 0]:
        if baskets is not None:  # They know the items' keys, and how strictly labels were read.
            spelt = baskets.labels.gather(baskets.codes_of(others)).to_list()
            codes += [code for code in positions(spelt, (known,), False) if code >= 0]
        elif -1 in (found := positions(others, (known,), True)):
            raise unknown_item(others[found.index(-1)], known, " in this result")
        else:
            codes += found
    return np.array(codes, np.uint32)
