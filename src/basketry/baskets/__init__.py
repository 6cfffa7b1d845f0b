"""Baskets: what reading produces and every later stage consumes."""

from basketry.baskets.model import Baskets

__all__ = ["Baskets"]
