"""CSV and JSON."""

import io
import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, BinaryIO

import polars as pl

from basketry.output.slices import frames

if TYPE_CHECKING:
    from basketry.results.base import Result

SEPARATOR = "|"
#: Apostrophes that are there already count, so that taking one off always restores the text.
_FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_NUMBER = r"^-?[0-9]+(\.[0-9]+)?$"
_NEEDS_QUOTES = r'[|\r\n]|^"|^$'


def write_csv(result: "Result", file: BinaryIO) -> None:
    for at, frame in enumerate(frames(result)):
        cells = frame.select(_cell(name, dtype) for name, dtype in frame.schema.items())
        cells.columns = pl.select(_inert(pl.lit(pl.Series(frame.columns)))).to_series().to_list()
        buffer = io.BytesIO()
        cells.write_csv(buffer, include_header=at == 0)
        file.write(buffer.getbuffer())


def write_json(result: "Result", file: BinaryIO) -> None:
    """One row a line. Polars writes null for NaN and infinity, which JSON lacks."""
    file.write(f'{{"summary": {to_json(result.summary)},\n{to_json(result.noun)}: ['.encode())
    for at, frame in enumerate(frames(result)):
        if len(frame):
            buffer = io.BytesIO()
            frame.write_ndjson(buffer)
            file.write(b",\n" if at else b"\n")
            file.write(buffer.getvalue().replace(b"\n", b",\n", len(frame) - 1)[:-1])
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


def _cell(name: str, dtype: pl.DataType) -> pl.Expr:
    column = pl.selectors.by_name(name).as_expr()
    if isinstance(dtype, pl.List):
        label = pl.element().cast(pl.String)
        quoted = '"' + label.str.replace_all('"', '""', literal=True) + '"'
        each = pl.when(label.str.contains(_NEEDS_QUOTES)).then(quoted).otherwise(label)
        return _inert(column.list.eval(each).list.join(SEPARATOR)).alias(name)
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        return _inert(column.cast(pl.String)).alias(name)
    return column


def _inert(text: pl.Expr) -> pl.Expr:
    """An apostrophe goes before what a spreadsheet would run."""
    runs = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(runs).then("'" + text).otherwise(text)
