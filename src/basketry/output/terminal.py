"""A result as a table for people: its first rows, and the columns that fit."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl
from rich.cells import cell_len, chop_cells

from basketry.output.columns import as_text, decimals, style_of
from basketry.wording import amount, harmless

if TYPE_CHECKING:
    from basketry.results.base import Result

#: A number makes way before text is squeezed below this width.
_COMFORTABLE = 20
_NARROWEST = 10
_GAP = 2
#: A sentence gets the room of this many labels.
_SENTENCE = 2.5


class _Column(NamedTuple):
    name: str
    #: Its claim on the room for text. Numbers have none, and never wrap.
    share: float
    #: Where its cells are best broken.
    joint: str
    #: The heading, then the values.
    cells: list[str]
    width: int


def table(
    result: "Result",
    total: int,
    room: int | None = None,
    columns: Sequence[str] = (),
    always: Collection[str] = (),
) -> list[str]:
    """The lines of some rows out of a ``total``, then a note on whatever is left out.

    ``columns`` are those to show, most important first. To fit in ``room`` characters, the last
    of them make way, unless they hold items or are in ``always``, and then text wraps. No value is
    ever cut.
    """
    frame = result.to_polars()
    wanted = [
        name for name in dict.fromkeys([*(columns or frame.columns), *always]) if name in frame
    ]
    shown = [_column(frame[name]) for name in wanted]
    for column in reversed(shown[1:]):
        needed = sum(_width(each, _COMFORTABLE) + _GAP for each in shown) - _GAP
        if room and needed > room and column.name not in (*result.item_columns, *always):
            shown.remove(column)
    shown.sort(key=lambda column: frame.get_column_index(column.name))
    parts = [f"the first {len(frame):,} of {amount(total, result.noun)}"] * (total > len(frame))
    parts += [f"{len(shown)} of {frame.width} columns"] * (len(shown) < frame.width)
    lines = list(_lines(shown, _widths(shown, room)))
    if parts and total:
        note = f"Showing {' and '.join(parts)}. For all, use --format csv or -o FILE."
        lines += wrapped(note, room)
    return lines


def wrapped(text: str, width: int | None, joint: str = " ") -> list[str]:
    """The text in lines of at most so many cells, broken at joints, or else between words."""
    if width is None or cell_len(text) <= width:
        return [text]
    if indent := " " * min(len(text) - len(text.lstrip(" ")), width // 2):
        return [indent + line for line in wrapped(text.lstrip(" "), width - len(indent))]
    lines: list[str] = []
    *others, last = text.split(joint)
    for part in (*(each + joint.rstrip() for each in others), last):
        if lines and cell_len(lines[-1]) + 1 + cell_len(part) <= width:
            lines[-1] += f" {part}"
        else:
            lines += (chop_cells(part, width) or [""]) if joint == " " else wrapped(part, width)
    return lines


def _width(column: _Column, most: int) -> int:
    return min(column.width, int(most * column.share)) if column.share else column.width


def _widths(columns: list[_Column], room: int | None) -> list[int]:
    """Each column's own width, with one cap on text that is as high as the room allows."""
    most = max(column.width for column in columns)
    if room is not None:
        room -= _GAP * (len(columns) - 1)
        caps = range(min(most, room), _NARROWEST, -1)
        fitting = (cap for cap in caps if sum(_width(each, cap) for each in columns) <= room)
        most = next(fitting, _NARROWEST)
    return [_width(column, most) for column in columns]


def _lines(columns: list[_Column], widths: list[int]) -> Iterator[str]:
    gap, joints = " " * _GAP, [column.joint for column in columns]
    for number, row in enumerate(zip(*(column.cells for column in columns), strict=True)):
        for line in itertools.zip_longest(*map(wrapped, row, widths, joints), fillvalue=""):
            cells = []
            for column, width, text in zip(columns, widths, line, strict=True):
                padding = " " * (width - cell_len(text))
                cells.append(text + padding if column.share else padding + text)
            yield gap.join(cells).rstrip()
        if number == 0:
            yield gap.join("-" * width for width in widths)


def _column(series: pl.Series) -> _Column:
    style = style_of(series.name, series.dtype)
    pattern = {"whole": ",", "scientific": ".2g"}.get(style, "")
    if style == "percent":
        pattern = f".{decimals(series * 100)}%"
    elif style == "decimal":
        pattern = f",.{decimals(series)}f"
    values = as_text(series) if style == "text" else series
    cells = [harmless(series.name), *(_cell(value, pattern) for value in values.to_list())]
    share = _SENTENCE if series.name == "sentence" else style == "text"
    joint = ", " if series.dtype == pl.List else " "
    return _Column(series.name, share, joint, cells, max(map(cell_len, cells)))


def _cell(value: Any, pattern: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and not abs(value) < 1e15:
        return f"{value:.2e}" if math.isfinite(value) else str(value)
    return harmless(format(value, pattern))
