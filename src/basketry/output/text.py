"""CSV and JSON."""

import io
import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, BinaryIO

import polars as pl

from basketry.output import slices
from basketry.output.columns import as_text

if TYPE_CHECKING:
    from basketry.results.base import Result

SEPARATOR = "|"
#: Apostrophes that are there already count, so that taking one off always restores the text.
_FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_NUMBER = r"^-?[0-9]+(\.[0-9]+)?$"


def write_csv(result: "Result", file: BinaryIO) -> None:
    for piece in slices.rendered(result, _csv):
        file.write(piece)


def write_json(result: "Result", file: BinaryIO) -> None:
    """One row a line. Polars writes null for NaN and infinity, which JSON lacks."""
    file.write(f'{{"summary": {to_json(result.summary)},\n{to_json(result.noun)}: ['.encode())
    for piece in slices.rendered(result, _json):
        file.write(piece)
    file.write(b"\n]}\n")


def to_json(value: Any) -> str:
    return json.dumps(plain(value), ensure_ascii=False, allow_nan=False)


def plain(value: Any) -> Any:
    """A summary, or a part of one, in the values that strict JSON has."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def _csv(frame: pl.DataFrame, start: int) -> bytes:
    names = _inert(pl.Series(frame.columns))
    cells = pl.DataFrame(dict(zip(names, map(_cells, frame), strict=True)))
    buffer = io.BytesIO()
    cells.write_csv(buffer, include_header=start == 0)
    return buffer.getvalue()


def _json(frame: pl.DataFrame, start: int) -> bytes:
    if frame.is_empty():
        return b""
    buffer = io.BytesIO()
    buffer.write(b"\n")
    frame.write_ndjson(buffer)
    buffer.truncate(buffer.tell() - 1)
    lines = buffer.getvalue().replace(b"\n", b",\n")
    return lines if start else lines[1:]


def _cells(column: pl.Series) -> pl.Series:
    is_text = column.dtype in (pl.String, pl.Categorical, pl.Enum, pl.List)
    return _inert(as_text(column, SEPARATOR)) if is_text else column


def _inert(text: pl.Series) -> pl.Series:
    """An apostrophe goes before what a spreadsheet would run."""
    runs = text.str.contains(_FORMULA).fill_null(False)
    if not runs.any():
        return text
    return ("'" + text).zip_with(runs & ~text.str.contains(_NUMBER), text)
