"""What several charts share: labels that fit, the colour of lift, and the empty chart."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from basketry.charts.theme import MUTED, WIDTH, styled
from basketry.errors import BasketryError, option
from basketry.options.checks import whole_number
from basketry.runtime.arrays import Floats

#: Line breaks, and what an SVG file may not hold.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")


def readable_size(name: str, value: int, least: int, most: int) -> int:
    if whole_number(name, value, least) > most:
        raise BasketryError(f"This chart stays readable up to {option(name, most)}, not {value}.")
    return int(value)


def printable(label: object) -> str:
    return _UNPRINTABLE.sub(" ", str(label))


def shortened(label: object, most: int = 34) -> str:
    """A label with its middle cut out, as variants of a product tend to differ at either end."""
    text = printable(label)
    if len(text) <= most:
        return text
    head = most // 2
    return f"{text[:head].rstrip()}…{text[head + 1 - most :].lstrip()}"


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with repeats numbered, so that an axis never merges two of them."""
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] = 1
        result.append(name)
    return result


def named_axis(names: Iterable[str], **looks: Any) -> alt.Axis:
    """An axis that shows these names for the positions 0, 1, 2 and so on."""
    # Labels go in as an array of strings. Without the space, Vega fails on one such as "toString".
    texts = ", ".join(_quoted(f"{name} ") for name in distinct(names))
    return alt.Axis(
        labelExpr=f"[{texts}][datum.value]", labelLimit=0, ticks=False, domain=False, **looks
    )


def _quoted(text: str) -> str:
    units = np.frombuffer(text.encode("utf-16-le"), "<u2").tolist()
    return '"' + "".join(chr(u) if chr(u).isalnum() else f"\\u{u:04x}" for u in units) + '"'


def round_marks(low: float, high: float) -> list[float]:
    """Three to eight round numbers for a log scale."""
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high) + 1)
    for steps in ([1], [1, 2, 5], range(1, 10)):
        marks = np.outer(powers, steps).ravel()
        if len(marks := marks[(low <= marks) & (marks <= high)]) >= 3:
            return list(marks[:: -(-len(marks) // 8)].tolist())
    return list(np.geomspace(low, high, 3).tolist())


def lift_colour(lifts: Floats) -> alt.Color:
    """The field ``lift`` on a log scale, where a few extreme values cannot wash out the rest."""
    low, high = np.quantile(lifts, [0.01, 0.99] if len(lifts) > 200 else [0, 1])
    low, high = (low / 1.25, high * 1.25) if high < low * 1.2 else (low, high)
    marks = np.geomspace(low, high, 3).tolist()
    # The ends of the scale also stand for whatever lies past them.
    below, above = "≤ " * bool(lifts.min() < low), "≥ " * bool(lifts.max() > high)
    text = f"['{below}', '', '{above}'][indexof({marks}, datum.value)] + datum.label"
    return alt.Color(
        "lift:Q",
        scale=alt.Scale(type="log", domain=[low, high], clamp=True, nice=False),
        legend=alt.Legend(
            title="Lift", values=marks, labelExpr=text, format=",.3~r", gradientLength=140
        ),
    )


def nothing(title: str, why: str) -> alt.Chart:
    blank = alt.Chart(pl.DataFrame({"text": ["Nothing to draw"]}), width=WIDTH, height=80)
    chart: alt.Chart = blank.mark_text(color=MUTED, size=14).encode(text="text:N")
    return styled(chart, title, [why])
