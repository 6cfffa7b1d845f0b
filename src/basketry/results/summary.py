"""The settings and sizes of a run, as plain values that JSON can hold."""

from typing import Any


class Summary(dict[str, Any]):
    """A dict whose keys are also attributes: ``summary["min_count"]`` or ``summary.min_count``."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The summary has no {name!r}. It has {', '.join(self)}.")
        return self[name]


def as_float(number: int | None) -> float | None:
    """An exact integer for a summary or a table, or None if no float can hold it."""
    return float(number) if number is not None and number.bit_length() < 1024 else None
