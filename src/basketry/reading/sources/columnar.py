"""Parquet, Arrow and JSON files."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from basketry.errors import BasketryError, on_command_line
from basketry.options.reading import ReadOptions
from basketry.reading import limits
from basketry.reading.recognition.heading import empty
from basketry.reading.recognition.names import usual
from basketry.reading.sources.files import File
from basketry.reading.sources.frames import from_frame, holds_lines
from basketry.reading.sources.objects import from_objects
from basketry.reading.sources.text import Text
from basketry.reading.table import BATCH_CELLS, SAMPLE_ROWS, Table, stage
from basketry.runtime import progress


@dataclass(kw_only=True, eq=False)
class ParquetTable(Table):
    file: File

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        scan = _scan(self.file)
        rows, step = (
            scan.select(pl.len()).collect().item(),
            max(BATCH_CELLS // max(len(columns), 4), 1),
        )
        for start in range(0, rows, step):
            progress.report(stage.get(), start / rows)
            yield scan.select(pl.selectors.by_name(*columns)).slice(start, step).collect()
        if self.file.held is None:
            self.file.unchanged()


def open_parquet(file: File) -> Table:
    if file.packing():
        data = file.content()
        file = File(file.name, file.suffix, len(data), file.path, data)
    if "basketry" in pl.read_parquet_metadata(_place(file)):
        way = f"basketry show {file.name}" if on_command_line.get() else "bk.load"
        raise BasketryError(f"{file.name} is a saved result, not orders. Open it with: {way}")
    scan = _scan(file)
    schema = scan.collect_schema()
    limits.check_columns(len(schema), file.name)
    if holds_lines(schema):
        return from_frame(scan.collect(), name=file.name)
    return ParquetTable(file=file, sample=scan.head(SAMPLE_ROWS).collect(), name=file.name)


def _place(file: File) -> Path | io.BytesIO:
    return file.unchanged() if file.held is None else io.BytesIO(file.held)


def _scan(file: File) -> pl.LazyFrame:
    return pl.scan_parquet(_place(file), glob=False, hive_partitioning=False)


def open_arrow(file: File) -> Table:
    return from_frame(pl.read_ipc(file.content()), name=file.name)


def is_json(start: str) -> bool:
    return (
        re.match(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{]|\[\s*("[^\n]*"|\d[\d, ]*)?\]\s*\n)', start)
        is not None
    )


def open_json(text: Text, options: ReadOptions) -> Table:
    """JSON Lines of objects or of arrays, or one JSON array of either."""
    name = text.file.name
    data = b"".join(text.blocks()).strip()
    if not data:
        raise empty(name)
    table = None
    if re.match(rb"\{[^\n]*\}[ \t\r]*\n", data):
        try:
            table = from_frame(pl.read_ndjson(io.BytesIO(data), infer_schema_length=None))
        except pl.exceptions.PolarsError:
            table = None  # Python's parser says where the fault is, and takes mixed types.
    table = table or from_objects(_values(data.decode(), name), options)
    table.name, table.by_people, table.decimal = name, True, "."
    table.notes += text.notes()
    return table


def _values(text: str, name: str) -> object:
    decoder, values, at = json.JSONDecoder(), [], 0
    space = re.compile(r"[\s\ufeff]*")
    try:
        while (at := space.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            values.append(value)
    except (ValueError, RecursionError) as error:
        raise BasketryError(
            f"The file {name} is not valid JSON: {error}. Correct it, or export it again."
        ) from None
    if len(values) == 1 and isinstance(only := values[0], list | dict):
        inner = list(only.values()) if isinstance(only, dict) else only
        # An interface wraps its records, as in {"orders": [...]}.
        wrapped = [
            each
            for each in inner
            if isinstance(each, list) and each and isinstance(each[0], dict | list)
        ]
        if (
            isinstance(only, dict)
            and len(wrapped) == 1
            and not usual("basket", list(only.keys() - {"orders", "transactions", "baskets"}))
        ):
            return wrapped[0]
        if all(isinstance(each, list | dict) for each in inner):
            return only
    return values
