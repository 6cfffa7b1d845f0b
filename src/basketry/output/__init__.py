"""Results as files and as text. Each format's libraries are imported when it is used."""

from basketry.output.writing import load, write

__all__ = ["load", "write"]
