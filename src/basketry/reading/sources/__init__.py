"""Open any source as a ``Table``."""

from basketry.reading.sources.opening import open_source, translated_errors

__all__ = ["open_source", "translated_errors"]
