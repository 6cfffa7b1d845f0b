"""Turn what a user passes to ``filter`` or ``take`` into rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import polars as pl

from basketry.errors import BasketryError, nearest, option
from basketry.options.checks import number, share
from basketry.runtime.arrays import Counts, Mask

#: As in ``mine``, ``max_antecedent`` limits the size of that side.
_SIDES = {"antecedent": "antecedent_size", "consequent": "consequent_size"}
_SHARES = "support", "confidence"


class Rows(Protocol):
    """What filtering needs of a result."""

    @property
    def columns(self) -> list[str]: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def item_columns(self) -> list[str]: ...
    def __len__(self) -> int: ...
    def select(self, *names: str) -> pl.DataFrame: ...
    def holds(self, columns: Sequence[str], labels: Any, *, only: bool = False) -> Mask: ...


def passing(result: Rows, conditions: Sequence[Any], limits: Mapping[str, Any]) -> Mask:
    """The rows that meet every condition and keyword. An undefined value meets no limit."""
    keep = np.ones(len(result), np.bool_)
    known = _keywords(result)
    for name, value in limits.items():
        if name not in known:
            hint = nearest(name, known, 3) or " Put min_ or max_ before a column or measure."
            raise BasketryError(f"There is no filter {name!r} here.{hint}")
        if value is None:
            continue
        if name == "containing":
            keep &= result.holds(result.item_columns, value)
        elif name.removesuffix("_in") in _SIDES:
            keep &= result.holds([name.removesuffix("_in")], value, only=True)
        else:
            keep &= _within(result, name, value)
    for condition in conditions:
        values = _evaluated(result, condition) if isinstance(condition, pl.Expr) else condition
        keep &= _mask(values, len(result))
    return keep


def positions(rows: Any, n: int) -> Counts:
    """Valid positions among n rows, from a slice, a mask, or positions that may be negative."""
    if isinstance(rows, slice):
        return np.arange(*rows.indices(n))
    chosen = np.atleast_1d(rows)
    if chosen.dtype == np.bool_:
        return np.flatnonzero(_mask(chosen, n))
    if not chosen.size:
        return np.empty(0, np.int64)
    if (
        chosen.ndim > 1
        or chosen.dtype.kind not in "iu"
        or not -n <= chosen.min() <= chosen.max() < n
    ):
        raise BasketryError(f"Give rows by whole-number positions below {n:,}, the number of rows.")
    chosen = chosen.astype(np.int64)
    return chosen % n if chosen.min() < 0 else chosen


def _keywords(result: Rows) -> list[str]:
    items = result.item_columns
    limited = [name for name in result.names if name not in items or name in _SIDES]
    return [
        *(f"{end}_{name}" for name in limited for end in ("min", "max")),
        *(f"{side}_in" for side in _SIDES if side in items),
        *(["containing"] if items else []),
    ]


def _within(result: Rows, keyword: str, value: Any) -> Mask:
    end, name = keyword.split("_", 1)
    column = result.select(_SIDES.get(name, name)).to_series()
    if not column.dtype.is_numeric():
        raise BasketryError(f"{option(keyword)} needs a column of numbers, and {name} is not one.")
    limit = share(keyword, value) if name in _SHARES else _signed_number(keyword, value)
    values = column.cast(pl.Float64).to_numpy()
    return values >= limit if end == "min" else values <= limit


def _signed_number(name: str, value: Any) -> float:
    text = str(value).strip()
    if text.lstrip("+-").lower() in ("inf", "infinity"):
        return -math.inf if text.startswith("-") else math.inf
    try:
        return -number(name, text[1:]) if text.startswith("-") else number(name, value)
    except BasketryError:
        raise BasketryError(
            f"{option(name)} must be a number, such as 0.5, -1, '5%' or '5/6', not {value!r}."
        ) from None


def _evaluated(result: Rows, condition: pl.Expr) -> pl.Series:
    """The expression's values. Only the columns that it names are built."""
    names = condition.meta.root_names()
    if not names or any(part.meta.has_multiple_outputs() for part in _parts(condition)):
        names = [*result.columns, *names]
    frame = result.select(*names)
    try:
        values = frame.with_columns(condition.alias(""))[""]
    except pl.exceptions.PolarsError as error:
        reason = str(error).splitlines()[0]
        raise BasketryError(f"This condition does not fit the table: {reason}") from None
    return values


def _parts(expression: pl.Expr) -> list[pl.Expr]:
    found = [expression]
    for part in found:
        found.extend(part.meta.pop())
    return found


def _mask(values: Any, n: int) -> Mask:
    if isinstance(values, pl.Series) and values.dtype == pl.Boolean:
        values = values.fill_null(False)
    elif str(getattr(values, "dtype", "")) in ("boolean", "bool[pyarrow]"):
        values = values.to_numpy(bool, na_value=False)
    mask = np.asarray(values)
    if mask.shape != (n,) or (n and mask.dtype != np.bool_):
        raise BasketryError(
            "A condition is a Polars expression, such as pl.col('lift') > 2, or one true or false "
            f"for each of the {n:,} rows. Limits can also be keywords, such as min_lift=2."
        )
    return mask.astype(np.bool_, copy=False)
