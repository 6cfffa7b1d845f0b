"""Altair charts, for notebooks and as PNG or SVG."""

from basketry.errors import require

require("altair", "charts")

from basketry.charts.counts import curve  # noqa: E402
from basketry.charts.frequencies import items  # noqa: E402
from basketry.charts.graph import network  # noqa: E402
from basketry.charts.matrices import grouped, matrix  # noqa: E402
from basketry.charts.points import scatter  # noqa: E402
from basketry.charts.saving import image, save  # noqa: E402

__all__ = ["curve", "grouped", "image", "items", "matrix", "network", "save", "scatter"]
