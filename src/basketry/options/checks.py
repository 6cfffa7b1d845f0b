"""Checks that turn what a user passed into a valid value, or into a clear error."""

import dataclasses
import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any, TypeVar

from basketry.errors import BasketryError, nearest, option

T = TypeVar("T")


def whole_number(name: str, value: Any, least: int = 1) -> int:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or value % 1 != 0 or value < least:
        raise BasketryError(
            f"{option(name)} must be a whole number of at least {least}, not {value!r}."
        )
    return int(value)


def number(name: str, value: Any) -> float:
    """A number of 0 or more. Text may be a decimal, a fraction (``5/6``) or a percentage."""
    try:
        if isinstance(value, str):
            text = value.strip()
            result = float(Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1))
        else:
            result = float(value)
    except (TypeError, ValueError, ArithmeticError):
        result = math.nan
    if isinstance(value, bool) or not 0 <= result < math.inf:
        raise BasketryError(
            f"{option(name)} must be a number of 0 or more, such as 0.5 or 2, not {value!r}."
        )
    return result


def share(name: str, value: Any, hint: str = "") -> float:
    """A number from 0 to 1."""
    result = number(name, value)
    if result > 1:
        raise BasketryError(
            f"{option(name)} is a share from 0 to 1, not {value!r}. "
            f"For 5%, use {option(name, 0.05)} or {option(name, '5%')}.{hint}"
        )
    return result


def one_of(name: str, value: T, choices: Collection[T]) -> T:
    if value not in list(choices):
        listed = ", ".join(repr(choice) for choice in choices)
        raise BasketryError(f"{option(name)} must be one of {listed}, not {value!r}.")
    return value


def several(value: Any) -> tuple[Any, ...]:
    """One label or column name, or a collection of them, as a tuple in a repeatable order."""
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        return (value,)
    return tuple(sorted(value, key=str) if isinstance(value, set | frozenset) else value)


def field_names(kind: type) -> frozenset[str]:
    return frozenset(field.name for field in dataclasses.fields(kind))


def from_keywords(kind: type[T], keywords: Mapping[str, Any]) -> T:
    """Build an options dataclass, and answer a misspelt name with the nearest real ones."""
    known = sorted(field_names(kind))
    for name in keywords:
        if name not in known:
            hint = nearest(name, known, 3) or f" The options are {', '.join(known)}."
            raise BasketryError(f"There is no option {name!r} here.{hint}")
    return kind(**keywords)
