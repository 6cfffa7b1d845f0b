"""Find items by a part of their name."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.baskets.labels import folded, tidy, unknown_item
from basketry.errors import BasketryError, on_command_line, option
from basketry.runtime.arrays import Codes


def matching(baskets: Baskets, names: Sequence[Any]) -> Codes:
    """The items that these names mean, most frequent first."""
    codes = np.unique(np.concatenate([_meant(baskets, name) for name in names]))
    return codes[np.argsort(-baskets.item_counts[codes], kind="stable")]


def column_advice() -> str:
    way = "use --item-column" if on_command_line.get() else "call bk.read first"
    return f"Here {option('item')} names a product. To name the column of items, {way}."


def _meant(baskets: Baskets, name: Any) -> Codes:
    """The closest kind of match that there is, so that "ham" does not bring in "shampoo"."""
    if len(exact := baskets.codes_of([name], skip_unknown=True)):
        return exact
    if not baskets.labels.dtype.is_integer():
        labels, typed = (folded(tidy(each)) for each in (baskets.labels, pl.Series([str(name)])))
        # "cakestand" also finds "cake stand".
        words = [" ?".join(map(_literal, word)) for word in (typed.item() or "").split()]
        for start, end in ("^", "$"), (r"\b", r"(e?s)?\b"), (r"\b", ""), ("", ""):
            patterns = [" ?".join(words)] if start == "^" else words
            found = [labels.str.contains(start + each + end).fill_null(False) for each in patterns]
            if words and len(codes := np.flatnonzero(np.all(found, axis=0))):
                return codes.astype(np.uint32)
    if name in baskets.audit.columns.values():
        raise BasketryError(f"{name!r} is a column, and no item has that name. {column_advice()}")
    raise unknown_item(name, baskets.labels)


def _literal(character: str) -> str:
    return character if re.fullmatch(r"\w", character) else rf"\x{{{ord(character):x}}}"
