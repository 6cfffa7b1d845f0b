"""Any form of hierarchy as a table of text, with a column of items and one for each level."""

import csv
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from basketry.errors import BasketryError
from basketry.options.checks import several
from basketry.reading import read_table
from basketry.reading.sources import translated_errors
from basketry.results.base import Result

#: The name of the level whose members are packages.
BUNDLE = "bundle"


def as_table(hierarchy: Any) -> pl.DataFrame:
    if isinstance(hierarchy, Mapping) or (
        hasattr(hierarchy, "items") and hasattr(hierarchy, "dtype")
    ):
        return _from_mapping(dict(hierarchy.items()))  # The second is a pandas Series.
    if isinstance(hierarchy, str | os.PathLike):
        return _from_file(Path(hierarchy))
    rows = hierarchy.to_polars() if isinstance(hierarchy, Result) else hierarchy
    if "items" in getattr(rows, "columns", ()):
        rows = rows["items"].to_list()
    if _are_sets(rows):
        return _from_bundles(rows)
    if isinstance(hierarchy, Result) or not hasattr(hierarchy, "columns"):
        raise BasketryError(
            f"A hierarchy is a file, a frame, a dict or bundles, not {type(hierarchy).__name__}."
        )
    return read_table(hierarchy)


def _are_sets(rows: Any) -> bool:
    return isinstance(rows, list | tuple) and all(
        hasattr(each, "__iter__") and not isinstance(each, str | Mapping) for each in rows
    )


def _from_mapping(hierarchy: Mapping[Any, Any]) -> pl.DataFrame:
    """Each item's category, or its categories from the nearest up."""
    rows = [[item, *several(path)] for item, path in hierarchy.items()]
    depth = max(map(len, rows), default=2) - 1
    names = ["category"] if depth == 1 else [f"level_{number + 1}" for number in range(depth)]
    # NaN, which is not equal to itself, is how pandas spells a blank.
    texts = [[None if each is None or each != each else str(each) for each in row] for row in rows]
    padded = [row + [None] * (depth + 1 - len(row)) for row in texts]
    return pl.DataFrame(padded, dict.fromkeys(["item", *names], pl.String), orient="row")


def _from_bundles(bundles: Any) -> pl.DataFrame:
    labels = [sorted(map(str, each)) for each in bundles]
    if not (rows := [(item, " + ".join(each)) for each in labels for item in each]):
        raise BasketryError("There are no bundles to add as a level. Keep at least one.")
    return pl.DataFrame(rows, ["item", BUNDLE], orient="row")


def _from_file(path: Path) -> pl.DataFrame:
    """A table of categories, or what ``bundles`` wrote, from which rows may have been deleted."""
    kind = path.suffix.lower()
    if kind == ".parquet":
        with translated_errors(path):
            return as_table(pl.read_parquet(path))
    if kind == ".json":
        try:
            with translated_errors(path):
                return _from_bundles(
                    row["items"] for row in json.loads(path.read_bytes())["bundles"]
                )
        except (ValueError, LookupError, TypeError):  # Not bundles, so perhaps a table.
            return read_table(path)
    table = read_table(path, **({"sheet": 1} if kind == ".xlsx" else {}))
    if not {"items", "expected", "excess"} <= set(table.columns):
        return table
    cells = table["items"].drop_nulls()
    if kind == ".xlsx":
        return _from_bundles(csv.reader(cells, skipinitialspace=True))
    # In CSV, an apostrophe goes before what a spreadsheet would take for a formula.
    return _from_bundles(csv.reader(cells.str.replace(r"^'('*[=+\-@])", "$1"), delimiter="|"))
