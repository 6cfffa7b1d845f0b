"""Open any source as a ``Table``."""

from basketry.reading.sources.opening import comes_from, open_source, translated_errors

__all__ = ["comes_from", "open_source", "translated_errors"]
