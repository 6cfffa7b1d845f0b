"""How the values of a column read best, in terminals and in workbooks."""

import re
from typing import Literal

import polars as pl

Style = Literal["text", "whole", "percent", "scientific", "decimal", "other"]

_PERCENT = re.compile(
    r"(support|confidence)(_(low|high|lower|upper|a|b))?|(.*_)?(share|rate)(_.*)?"
)
_SCIENTIFIC = re.compile(r"p|p_.*")
#: Integers in these columns are names, so they take no separators.
_NAMES = ("item", "basket")


def style_of(name: str, dtype: pl.DataType) -> Style:
    if dtype in (pl.String, pl.Categorical, pl.Enum) or dtype.is_nested() or name in _NAMES:
        return "text"
    if dtype.is_integer():
        return "whole"
    if not dtype.is_float():
        return "other"
    if _SCIENTIFIC.fullmatch(name):
        return "scientific"
    return "percent" if _PERCENT.fullmatch(name) else "decimal"


def decimals(values: pl.Series) -> int:
    """Places enough to show about three digits of a typical value."""
    typical = values.filter(values.is_finite() & (values != 0)).abs().median()
    if not isinstance(typical, float):
        return 2
    return next((places for places in range(1, 8) if typical >= 10 ** (2 - places)), 8)


def listed(labels: list[object]) -> str:
    """Items for reading. A label that holds a comma is quoted, so that it reads as one."""
    texts = (str(label) for label in labels)
    return ", ".join(f'"{text}"' if "," in text else text for text in texts)
