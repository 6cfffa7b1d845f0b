"""The paper's two figures, and a third on the quality of the rules."""

from typing import Any

import altair as alt
import polars as pl

from basketry.charts import theme
from basketry.charts.parts import round_marks
from basketry.study.result import BOUNDS, BY_SUPPORT, BY_TOP_ITEMS, QUALITY, Study

_WAYS = {BY_SUPPORT: "Support threshold ÷ β", BY_TOP_ITEMS: "Top items × β"}  # noqa: RUF001
_LINES = {
    "rules": ("Rules", theme.BLUE, [1, 0]),
    "upper_bound": ("Bound (21)", theme.VERMILION, [8, 4]),
    "bound_given_first": ("Bound (22), given β = 1", theme.ORANGE, [2, 3]),
    "bound_given_previous": ("Bound (23), given the step before", theme.GREEN, [5, 3]),
}
_GROWTH = "Rules ÷ rules at β = 1"
_LEGEND = alt.Legend(title=None, orient="bottom", columns=5, symbolType="stroke", symbolSize=400)


def figures(study: Study) -> dict[str, alt.TopLevelMixin]:
    note = (
        "β = 1 is the top {alpha:,} items. Rules: size up to {max_size}, "
        "count from {min_count:,}, lift from {min_lift:g}."
    ).format_map(study.summary)
    frame = study.frame.with_columns(pl.col("thresholding").replace(_WAYS))
    charts = {
        "growth": (_growth(frame), "How the rules grow as each threshold is loosened"),
        "bounds": (_bounds(study.frame), "The rules of the top items, under their upper bounds"),
        "quality": (_quality(frame), "The median quality of the rules at each step"),
    }
    return {name: theme.styled(chart, title, [note]) for name, (chart, title) in charts.items()}


def _growth(frame: pl.DataFrame) -> Any:
    """One logarithmic scale for both panels, as their difference is the point."""
    top = max(10, frame["growth"].fill_null(1).to_numpy().max())
    growth = alt.Y(
        "growth:Q",
        title=f"{_GROWTH} (log scale)",
        scale=alt.Scale(type="log", domain=[1, top * 1.2], nice=False),
        axis=alt.Axis(values=round_marks(1, top), format=",d"),
    )
    colour = alt.Color("data:N", sort=_order(frame), legend=_LEGEND)
    lines = _lines(frame, 320, 300).encode(growth, colour)
    return lines.facet(column=alt.Column("thresholding:N", title=None))


def _bounds(frame: pl.DataFrame) -> Any:
    names, colours, dashes = map(list, zip(*_LINES.values(), strict=True))
    first = pl.col("rules").first().over("data")
    steps = frame.filter(thresholding=BY_TOP_ITEMS).filter(first > 0)
    ratios = steps.with_columns(pl.col("rules", *BOUNDS) / first).rename(
        dict(zip(_LINES, names, strict=True))
    )
    long = ratios.unpivot(names, index=["data", "beta"])
    lines = _lines(long, max(230, 540 // len(_order(frame))), 260, points=False).encode(
        alt.Y("value:Q", title=_GROWTH),
        alt.Color("variable:N", scale=alt.Scale(domain=names, range=colours), legend=_LEGEND),
        alt.StrokeDash("variable:N", scale=alt.Scale(domain=names, range=dashes), legend=_LEGEND),
    )
    panels = lines.facet(alt.Facet("data:N", title=None, sort=_order(frame)), columns=3)
    return panels.resolve_scale(x="independent")


def _quality(frame: pl.DataFrame) -> Any:
    """Each panel has its own scale, as data sets differ far more than ways of thresholding."""
    titles = {measure: measure.replace("_", " ").capitalize() for measure in QUALITY}
    long = frame.rename(titles).unpivot(
        list(titles.values()), index=["data", "thresholding", "beta"]
    )
    colours = alt.Scale(domain=list(_WAYS.values()), range=[theme.VERMILION, theme.BLUE])
    lines = _lines(long, max(140, 420 // len(_order(frame))), 125).encode(
        alt.Y("value:Q", title=None, axis=alt.Axis(tickCount=4)),
        alt.Color("thresholding:N", scale=colours, legend=_LEGEND),
    )
    return lines.facet(
        row=alt.Row("variable:N", title=None, sort=list(titles.values())),
        column=alt.Column("data:N", title=None, sort=_order(frame)),
    ).resolve_scale(y="independent")


def _lines(frame: pl.DataFrame, width: int, height: int, *, points: bool = True) -> Any:
    axis = alt.Axis(tickMinStep=1, format="d", grid=False)
    beta = alt.X("beta:Q", title="β", scale=alt.Scale(zero=False, nice=False), axis=axis)
    chart = alt.Chart(frame, width=width, height=height)
    return chart.mark_line(point=points, strokeWidth=2).encode(beta)


def _order(frame: pl.DataFrame) -> list[str]:
    return frame["data"].unique(maintain_order=True).to_list()
