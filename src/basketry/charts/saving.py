"""Charts as image files, drawn with no browser and no network."""

import os
from pathlib import Path

import altair as alt

from basketry.errors import BasketryError, require
from basketry.output.files import whole_file


def image(chart: alt.TopLevelMixin, format: str = "png", scale: float = 2) -> bytes:
    """The chart as ``png`` or ``svg``. ``scale`` is a PNG's pixels for each point."""
    if format not in ("png", "svg"):
        raise BasketryError(f"A chart is saved as .png or .svg, not as {format!r}.")
    convert, spec = require("vl_convert", "charts"), chart.to_dict()
    if format == "svg":
        return str(convert.vegalite_to_svg(spec, allowed_base_urls=[])).encode()
    return bytes(convert.vegalite_to_png(spec, scale=scale, allowed_base_urls=[]))


def save(chart: alt.TopLevelMixin, path: str | os.PathLike[str], scale: float = 2) -> Path:
    """Write the chart as PNG or SVG, by the extension of ``path``."""
    path = Path(path)
    content = image(chart, path.suffix.lower().removeprefix("."), scale)
    with whole_file(path) as file:
        file.write(content)
    return path
