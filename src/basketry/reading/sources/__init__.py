"""Open any source as a ``Table``."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl

from basketry.options.reading import ReadOptions
from basketry.reading.recognition.names import usual
from basketry.reading.table import Table, in_memory


@contextmanager
def translated_errors(source: Any) -> Iterator[None]:
    yield


def open_source(source: Any, options: ReadOptions) -> Table:
    if isinstance(source, pl.DataFrame):
        return in_memory(source.clone())
    if not isinstance(source, str | Path):
        rows = [list(basket) for basket in source]
        return in_memory(pl.DataFrame({"items": pl.Series(rows, strict=False)}), layout="baskets")
    path = Path(source).resolve()
    if path.suffix == ".parquet":
        return in_memory(pl.read_parquet(path), paths=(path,))
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    first = data[: data.find(b"\n")].decode().strip().split(",")
    if options.header or options.item or usual("code", first) or usual("label", first):
        return in_memory(pl.read_csv(data, infer_schema=False), by_people=True, paths=(path,))
    lines = pl.Series("items", data.decode().splitlines()).str.strip_chars()
    lists = (
        lines.str.split(" ").cast(pl.List(pl.Int64))
        if ".dat" in path.suffixes
        else lines.str.split(",")
    )
    return in_memory(lists.to_frame(), by_people=True, layout="baskets", paths=(path,))
