"""A result as a table for people: its first rows, and its main columns."""

import io
import math
import shutil
import sys
from typing import TYPE_CHECKING, Any

import polars as pl
from rich.box import Box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from basketry.output.columns import decimals, listed, style_of
from basketry.output.wording import amount, harmless

if TYPE_CHECKING:
    from basketry.results.base import Result

#: Columns of rules that a table leaves out, unless the rules were chosen by them.
MINOR = ("antecedent_count", "consequent_count", "conviction", "phi")
_NARROWEST_TEXT = 14
_GAP = 2
#: Only a rule under the header, in ASCII so that any terminal can show it.
_RULED = Box("    \n    \n -  \n" + "    \n" * 5, ascii=True)


def table(result: "Result", rows: int, wanted: tuple[str, ...] = ()) -> str:
    """The first rows, with a line on whatever is left out. ``wanted`` columns are always shown."""
    frame = result.head(rows).to_polars()
    hidden = [n for n in frame.columns if result.noun == "rules" and n in MINOR and n not in wanted]
    shown = [f"the first {rows:,} of {amount(len(result), result.noun)}"] * (len(result) > rows)
    shown += [f"{frame.width - len(hidden)} of {frame.width} columns"] * bool(hidden and len(frame))
    note = f"Showing {' and '.join(shown)}. For all, use --format csv or -o FILE.\n"
    return grid(frame.drop(hidden)) + (note if shown else "")


def grid(frame: pl.DataFrame) -> str:
    """Every cell of a frame. Text wraps to fit a terminal, and nothing is cut."""
    layout = Table(box=_RULED, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    columns, least, most = [], 0, 0
    for series in frame:
        name, cells = harmless(series.name), _cells(series)
        is_text = style_of(series.name, series.dtype) == "text"
        width = max(map(cell_len, [name, *cells]))
        narrowest = min(width, max(_NARROWEST_TEXT, len(name))) if is_text else width
        layout.add_column(
            Text(name), justify="left" if is_text else "right", no_wrap=not is_text, overflow="fold"
        )
        columns.append(cells)
        least, most = least + narrowest + _GAP, most + width + _GAP
    for row in zip(*columns, strict=True):
        layout.add_row(*map(Text, row))
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else most
    page = io.StringIO()
    Console(file=page, width=max(room, least), height=25, color_system=None).print(layout)
    lines = page.getvalue().split("\n")
    return "\n".join(line.rstrip() for line in lines)


def _cells(series: pl.Series) -> list[str]:
    style = style_of(series.name, series.dtype)
    pattern = {"whole": ",", "scientific": ".2g"}.get(style, "")
    if style == "percent":
        pattern = f".{decimals(series * 100)}%"
    elif style == "decimal":
        pattern = f",.{decimals(series)}f"
    return [_cell(value, pattern) for value in series.to_list()]


def _cell(value: Any, pattern: str) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return harmless(listed(value))
    if isinstance(value, float) and not abs(value) < 1e15:
        return f"{value:.2e}" if math.isfinite(value) else str(value)
    return harmless(format(value, pattern))
