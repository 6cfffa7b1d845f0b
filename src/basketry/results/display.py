"""The first rows of a result, as text for a terminal and as HTML for a notebook."""

import html
import shutil
from typing import Any, NamedTuple

import polars as pl
from rich.cells import cell_len, set_cell_size

from basketry.results.summary import Summary
from basketry.wording import amount, harmless

ROWS = 10
_WIDEST_CELL = 44
_SETTINGS = "top_items", "min_count", "max_size"
#: When the terminal is narrow, these go first. After them, columns go from the right.
_DISPENSABLE = "consequent_count", "antecedent_count", "phi", "conviction", "leverage", "support"


class Excerpt(NamedTuple):
    noun: str
    total: int
    summary: Summary
    first_rows: pl.DataFrame


def as_text(excerpt: Excerpt) -> str:
    frame = excerpt.first_rows
    columns = {column.name: _padded(column) for column in frame} if excerpt.total else {}
    room, hidden = max(shutil.get_terminal_size((120, 0)).columns, 80), []
    for name in (*_DISPENSABLE, *reversed(frame.columns[3:])):
        if name in columns and sum(cell_len(cells[0]) + 2 for cells in columns.values()) > room + 2:
            hidden.append(name)
            del columns[name]
    lines = ["  ".join(row).rstrip() for row in zip(*columns.values(), strict=True)]
    others = [name for name in frame.columns if name in hidden]
    notes = _notes(excerpt) + ([f"Other columns: {harmless(', '.join(others))}"] if others else [])
    return "\n".join([_heading(excerpt), *lines, *notes])


def as_html(excerpt: Excerpt) -> str:
    frame = excerpt.first_rows
    sides = ["right" if dtype.is_numeric() else "left" for dtype in frame.dtypes]

    def row(tag: str, values: Any) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{html.escape(_text(value))}</{tag}>'
            for side, value in zip(sides, values, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(row("td", values) for values in frame.iter_rows())
    notes = "".join(f"<p>{html.escape(note)}</p>" for note in _notes(excerpt))
    # The classes keep a notebook from reading the text between two dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{html.escape(_heading(excerpt))}</b></p>'
        f"<table><thead>{row('th', frame.columns)}</thead><tbody>{body}</tbody></table>"
        f"{notes}</div>"
    )


def _heading(excerpt: Excerpt) -> str:
    noun, total, summary, _ = excerpt
    heading = amount(total, noun)
    if "kept" in summary and isinstance(summary.get(noun), int):
        heading = f"{total:,} of {summary[noun]:,} {noun}"
    if isinstance(summary.get("baskets"), int):
        heading += " measured on" if "measured_on" in summary else " from"
        heading += f" {amount(summary['baskets'], 'baskets')}"
    settings = [f"{name}={summary[name]}" for name in _SETTINGS if summary.get(name) is not None]
    return f"{heading} ({', '.join(settings)})" if settings else heading


def _notes(excerpt: Excerpt) -> list[str]:
    if more := excerpt.total - len(excerpt.first_rows):
        return [f"... and {more:,} more"]
    hint = excerpt.summary.get("hint")
    return [harmless(hint)] if hint and not excerpt.total else []


def _padded(column: pl.Series) -> list[str]:
    cells = [_text(value) for value in (column.name, *column.to_list())]
    width = min(max(map(cell_len, cells)), _WIDEST_CELL)
    if column.dtype.is_numeric():
        return [cell.rjust(width) for cell in cells]
    return [
        set_cell_size(cell, width)
        if cell_len(cell) <= width
        else set_cell_size(cell, width - 1) + "…"
        for cell in cells
    ]


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "{" + ", ".join(harmless(str(each)) for each in value) + "}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}".replace("nan", "-")
    return "-" if value is None else harmless(str(value))
