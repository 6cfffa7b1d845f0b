"""The number of rules for each number of items, with its bounds."""

import altair as alt
import numpy as np
import polars as pl

from basketry.charts.parts import nothing, round_marks
from basketry.charts.theme import BLUE, GREEN, HEIGHT, VERMILION, WIDTH, styled
from basketry.errors import BasketryError
from basketry.forecasting.result import Forecast

TITLE = "Rules for each number of items"
EXACT, UPPER, RANGE = "Exact count", "Upper bound, for any data", "Range, where not counted"
#: A longer curve is drawn through this many of its points.
_POINTS = 400
#: Vega's log scale overflows near the largest float.
_HIGHEST = 1e300


def curve(forecast: Forecast) -> alt.LayerChart | alt.Chart:
    """A forecast's exact counts under the paper's bound, and its range if it was not counted."""
    if not isinstance(forecast, Forecast):
        raise BasketryError(
            f"This chart draws what forecast() returns, not {type(forecast).__name__}."
        )
    whole, last = forecast.curve, len(forecast.curve)
    kept = np.r_[np.linspace(1, last, _POINTS), np.geomspace(1, max(last, 1), _POINTS)].round()
    frame = (
        whole.filter(pl.col("top_items").is_in(kept.astype(np.int64).tolist()))
        .rename({"rules": EXACT, "upper_bound": UPPER})
        .unpivot([EXACT, UPPER], index=["top_items", "item_threshold"], value_name="rules")
        .filter(pl.col("rules").is_between(1, _HIGHEST))
    )
    if not len(frame):
        return nothing(TITLE, str(forecast))
    limits = [] if forecast.exact is not None else [forecast.lower, forecast.upper]
    ends = [float(min(max(limit, 1), _HIGHEST)) for limit in limits]
    top = max(10, frame["rules"].to_numpy().max(), *ends)
    lines = [*frame["variable"].unique(maintain_order=True), *[RANGE] * bool(ends)]
    colours = {EXACT: BLUE, UPPER: VERMILION, RANGE: GREEN}
    dashes = {EXACT: [1, 0], UPPER: [6, 4], RANGE: [1, 0]}
    legend = alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolSize=500)
    shared = (
        alt.X(
            "top_items:Q",
            title="Items watched, from the most frequent down",
            scale=alt.Scale(domain=[0, last * 1.02], nice=False),
            axis=alt.Axis(tickCount=8, tickMinStep=1, format=",d"),
        ),
        alt.Y(
            "rules:Q",
            title="Rules (log scale)",
            scale=alt.Scale(type="log", domain=[1, top * 1.3], nice=False),
            axis=alt.Axis(values=round_marks(1, top), format=",d" if top < 1e10 else ".0e"),
        ),
        alt.Color(
            "variable:N",
            scale=alt.Scale(domain=lines, range=[colours[line] for line in lines]),
            legend=legend,
        ),
    )
    dash = alt.Scale(domain=lines, range=[dashes[line] for line in lines])
    tooltip = [
        alt.Tooltip(f"{name}:Q", format=",") for name in ("top_items", "item_threshold", "rules")
    ]
    drawn = alt.Chart(frame).encode(*shared, tooltip=tooltip)
    layers = [
        drawn.mark_line(strokeWidth=2.5).encode(alt.StrokeDash("variable:N", scale=dash)),
        drawn.mark_circle(size=60, opacity=1).transform_filter(alt.datum.top_items == last),
    ]
    if ends:
        span = pl.DataFrame({"top_items": last, "rules": ends, "variable": RANGE})
        layers.append(alt.Chart(span).mark_line(strokeWidth=5).encode(*shared))
    chart = alt.LayerChart(layer=layers, width=WIDTH, height=HEIGHT)
    return styled(chart, TITLE, repr(forecast).splitlines())
