"""Altair charts, for notebooks and as PNG or SVG."""

from basketry.errors import require

require("altair", "charts")

from basketry.charts.saving import image, save  # noqa: E402

__all__ = ["image", "save"]
