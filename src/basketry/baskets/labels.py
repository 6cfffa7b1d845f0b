"""When two labels are the same item, and how a label that a user typed is found."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from basketry.errors import BasketryError, nearest

#: Characters that take no room: soft hyphens, zero-width spaces, direction and byte-order marks.
_INVISIBLE = "[\u00ad\u200b\u200e\u200f\u2060\ufeff]"


def tidy(texts: pl.Series) -> pl.Series:
    """Text as it is shown: composed, with single ordinary spaces, and null if blank."""
    if _is_plain(texts):
        return texts
    visible = pl.first().str.replace_all(_INVISIBLE, "").str.normalize("NFC")
    spaced = visible.str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)
    return texts.to_frame().select(spaced).to_series()


def folded(tidied: pl.Series) -> pl.Series:
    """The same text for all spellings that differ only in letter case or Unicode form."""
    if _joined(tidied).isascii():
        return tidied.str.to_lowercase()
    # Going through upper case also joins the spellings of sharp s and of final sigma.
    return tidied.str.normalize("NFKC").str.to_uppercase().str.to_lowercase().str.normalize("NFC")


def _joined(texts: pl.Series) -> str:
    return str(texts.str.join(" ").item())


def _is_plain(texts: pl.Series) -> bool:
    """Whether all is printable ASCII, with no space to spare and nothing blank."""
    text = np.frombuffer(f" {_joined(texts)} ".encode(), np.uint8)
    spaces = text == 32
    return not (text.min() < 32 or text.max() > 126 or (spaces[1:] & spaces[:-1]).any())


def positions(wanted: Sequence[Any], names: Iterable[pl.Series], forgiving: bool) -> list[int]:
    """The position of each wanted label in the first series of names that has it, or -1."""
    texts = pl.Series([_as_text(label) for label in wanted], dtype=pl.String)
    found = np.full(len(texts), -1)
    known = [series.cast(pl.String) for series in names]
    for fold in (False, True)[: 1 + forgiving]:
        for series in known:
            if (found >= 0).all():
                break
            ours, theirs = (folded(tidy(each)) if fold else each for each in (series, texts))
            at = ours.is_in(theirs.implode()).arg_true()
            index = dict(zip(ours.gather(at), at, strict=True))
            found = np.where(found >= 0, found, [index.get(text, -1) for text in theirs])
    return [int(position) for position in found]


def unknown_item(label: object, labels: pl.Series, purpose: str = "") -> BasketryError:
    hint = nearest(label, labels.head(100_000)) or " Inspect the baskets to see their items."
    return BasketryError(f"There is no item {label!r}{purpose}.{hint}")


def _as_text(label: Any) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)
