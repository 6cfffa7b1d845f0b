"""Item frequencies, with the cut at f."""

from typing import Any

import altair as alt
import numpy as np
import polars as pl

from basketry.charts.parts import named_axis, nothing, printable, readable_size, shortened
from basketry.charts.theme import BLUE, MUTED, PALE, VERMILION, WIDTH, styled
from basketry.errors import BasketryError
from basketry.options.checks import one_of, whole_number
from basketry.planning.ranking import ranked
from basketry.reading import read
from basketry.results.base import Result

TITLE = "The most frequent items"
MOST_BARS = 500
#: The bars on each side of the cut.
_NEAR = 5


def items(
    source: Any, top_items: int | None = None, *, bars: int = 30, ties: str | None = None
) -> alt.LayerChart | alt.Chart:
    """The baskets that hold each item, and where ``top_items`` cuts.

    ``source`` is baskets, anything that ``read`` takes, or a result, which brings its own cut.
    A long ranking shows its head and the items on each side of the cut.
    """
    bars = readable_size("bars", bars, 3 * _NEAR, MOST_BARS)
    if isinstance(source, Result):
        if source.baskets is None:
            raise BasketryError("A loaded result has no item counts. Pass its baskets instead.")
        baskets = source.baskets
        top_items = top_items or source.summary.get("top_items") or None
        ties = ties or source.summary.get("options", {}).get("ties")
    else:
        baskets = read(source)
    ranking = ranked(baskets, one_of("ties", ties or "label", ("label", "first_seen")))
    if not len(ranking):
        return nothing(TITLE, "The baskets hold no item.")
    f = None if top_items is None else min(whole_number("top_items", top_items), len(ranking))
    ranks, skipped = _shown(len(ranking), f, bars)
    counts = baskets.item_counts[ranking]
    labels = [printable(label) for label in baskets.labels.gather(ranking[ranks])]
    names = [
        f"{shortened(label)} · {rank + 1:,}" for label, rank in zip(labels, ranks, strict=True)
    ]
    places = np.arange(len(ranks))
    if skipped:
        names.insert(bars - 2 * _NEAR, f"… {skipped:,} more …")
        places[bars - 2 * _NEAR :] += 1
    frame = pl.DataFrame(
        {
            "place": places,
            "item": labels,
            "rank": ranks + 1,
            "baskets": counts[ranks],
            "share": counts[ranks] / len(baskets),
            "watched": ranks < (f or len(ranking)),
        }
    )
    y = alt.Y(
        "place:O",
        scale=alt.Scale(domain=list(range(len(names))), paddingInner=0.2),
        axis=named_axis(names, title=None, labelPadding=6),
    )
    base = alt.Chart(frame).encode(
        alt.X("baskets:Q", title="Baskets", axis=alt.Axis(tickCount=6, tickMinStep=1)), y
    )
    layers = [
        base.mark_bar().encode(
            color=alt.when("datum.watched").then(alt.value(BLUE)).otherwise(alt.value(PALE)),
            tooltip=["item:N", "rank:Q", "baskets:Q", alt.Tooltip("share:Q", format=".2%")],
        ),
        base.mark_text(align="left", dx=4, size=11, color=MUTED).encode(
            text=alt.Text("baskets:Q", format=",")
        ),
    ]
    notes = [f"{len(ranks):,} of {len(ranking):,} items, in {len(baskets):,} baskets."]
    if f is not None:
        notes.append(f"The top {f:,} are watched: each is in at least {counts[f - 1]:,} baskets.")
        cut = alt.Chart(frame.filter(pl.col("rank") == f)).encode(y)
        layers += [
            cut.mark_rule(color=VERMILION, strokeWidth=1.5, strokeDash=[5, 3], yOffset=9),
            cut.mark_text(color=VERMILION, align="right", x="width", dy=19).encode(
                text=alt.value(f"cut at {f:,} items")
            ),
        ]
    chart = alt.LayerChart(layer=layers, width=WIDTH - 120, height=alt.Step(18))
    return styled(chart, TITLE, notes)


def _shown(n_items: int, f: int | None, bars: int) -> tuple[Any, int]:
    """The ranks that get a bar, from 0, and how many are passed over between them."""
    end = min(n_items, max(bars, (f or 0) + _NEAR))
    if end <= bars + 2:
        return np.arange(end), 0
    return np.r_[: bars - 2 * _NEAR, end - 2 * _NEAR : end], end - bars
