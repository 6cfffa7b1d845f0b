"""Categories and bundles as levels above the items."""

from basketry.hierarchies.rolling import roll_up

__all__ = ["roll_up"]
