"""Periods as people write them: 2024, 2024-Q4, 2024-11, 2024-11-05, or a range such as A..B."""

import re
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

import polars as pl

from basketry.errors import BasketryError, option
from basketry.runtime.arrays import Mask

_FORM = re.compile(r"(\d{4})(?:-?[Qq]([1-4])|[-/](\d\d?)(?:[-/](\d\d?)(?:[ T]00:00:00)?)?)?")


class Period(NamedTuple):
    first_day: date
    last_day: date

    def holds(self, dates: pl.Series) -> Mask:
        """Which dates are in the period. A missing one is in none."""
        return dates.dt.date().is_between(*self).fill_null(False).to_numpy()


def is_period(value: Any) -> bool:
    ends = [end.strip() for end in str(value).split("..")]
    return len(ends) <= 2 and any(ends) and all(_FORM.fullmatch(end) for end in ends if end)


def period(name: str, value: Any) -> Period:
    """The period that an option names. A range includes both ends, and either may be left out."""
    start, dots, end = (part.strip() for part in str(value).partition(".."))
    try:
        if not is_period(value):
            raise ValueError(value)
        first = _single(start).first_day if start else date.min
        last = _single(end or start).last_day if end or not dots else date.max
        if first > last:
            raise ValueError(value)
    except (ValueError, OverflowError):
        raise BasketryError(
            f"{option(name)} must be a period such as 2024, 2024-Q4, 2024-11, 2024-11-05 or "
            f"2024-01..2024-06, with the year first and the earlier end first, not {value!r}."
        ) from None
    return Period(first, last)


def span(dates: pl.Series) -> str:
    """The days that some dates cover, for a message."""
    first, last = dates.min(), dates.max()
    if not isinstance(first, datetime) or not isinstance(last, datetime):
        return "no dates"
    return f"{first:%Y-%m-%d} to {last:%Y-%m-%d}"


def _single(text: str) -> Period:
    found = _FORM.fullmatch(text)
    assert found
    year, quarter, month, day = (None if part is None else int(part) for part in found.groups())
    assert year is not None
    if month is not None and day is not None:
        return Period(date(year, month, day), date(year, month, day))
    first, months = (3 * quarter - 2, 3) if quarter else (1, 12) if month is None else (month, 1)
    years, following = divmod(first + months - 1, 12)
    return Period(date(year, first, 1), date(year + years, following + 1, 1) - timedelta(days=1))
