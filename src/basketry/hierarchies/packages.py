"""Bundles as a level, so that a package is counted like an item."""

import csv
import json
import os
from pathlib import Path
from typing import Any

import polars as pl

from basketry.errors import BasketryError
from basketry.reading import read_table
from basketry.reading.sources import translated_errors
from basketry.results.base import Result

LEVEL = "bundle"


def is_level(name: str) -> bool:
    return name.casefold() == LEVEL


def name_of(labels: list[Any]) -> str:
    return " + ".join(map(str, labels))


def as_table(source: Any) -> pl.DataFrame | None:
    """Each item's bundle, if ``source`` is bundles: a result, its file, or lists of items."""
    if (bundles := _listed(source)) is None:
        return None
    if not (rows := [(str(item), name_of(each)) for each in bundles for item in each]):
        raise BasketryError("There are no bundles to add as a level. Keep at least one.")
    return pl.DataFrame(rows, ["item", LEVEL], orient="row")


def _listed(source: Any) -> list[list[Any]] | None:
    if isinstance(source, str | os.PathLike):
        return _saved(Path(source))
    if isinstance(source, Result):
        source = source.select("items")
    if "items" in getattr(source, "columns", ()):
        source = source["items"].to_list()
    if isinstance(source, list | tuple) and all(
        isinstance(each, list | tuple | set | frozenset) for each in source
    ):
        return [sorted(each, key=str) for each in source]
    return None


def _saved(path: Path) -> list[list[Any]] | None:
    """The bundles in a file that ``bundles`` wrote, from which rows may have been deleted."""
    kind = path.suffix.lower()
    with translated_errors(path):
        if kind == ".parquet":
            return _listed(pl.read_parquet(path))
        if kind == ".json":
            try:
                return [row["items"] for row in json.loads(path.read_bytes())["bundles"]]
            except (ValueError, LookupError, TypeError):
                return None
    table = read_table(path)
    if not {"items", "expected"} <= set(table.columns):
        return None
    # The writers put an apostrophe before what a spreadsheet would take for a formula.
    cells = table["items"].drop_nulls().str.replace(r"^'('*\s*[=+\-@])", "$1")
    return list(csv.reader(cells, delimiter="," if kind == ".xlsx" else "|", skipinitialspace=True))
