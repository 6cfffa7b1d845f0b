"""Which categories to work with."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from basketry.options.mining import RuleOptions


@dataclass(frozen=True, kw_only=True)
class LevelOptions:
    """Work with categories in place of items. In Python a hierarchy is also a frame or a dict."""

    hierarchy: str | None = field(default=None, metadata={"metavar": "FILE"})
    """A table with a row for each item and a column for each level of categories, or bundles."""
    level: str | None = field(default=None, metadata={"metavar": "COLUMN"})
    """Replace each item by its category in this column of the hierarchy, or of the orders."""


@dataclass(frozen=True, kw_only=True)
class AcrossOptions(RuleOptions):
    """The options of mining, over items and categories at once."""

    hierarchy: str | None = field(default=None, metadata={"metavar": "FILE"})
    """A table with a row for each item and a column for each level of categories, or bundles."""
    level: Sequence[str] | None = field(default=None, metadata={"metavar": "COLUMN"})
    """A column of the hierarchy, or of the orders, to mine beside the items. Default: all."""
