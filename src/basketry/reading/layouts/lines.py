"""A row per order line."""

import polars as pl

from basketry.errors import option
from basketry.reading.cleaning import numbers
from basketry.reading.coding import Entries
from basketry.reading.layouts.batch import Batch
from basketry.reading.recognition.names import Columns
from basketry.reading.table import Table
from basketry.runtime.arrays import Mask


def entries(table: Table, columns: Columns) -> Entries:
    items = [name for name in (columns.item, columns.label) if name]
    wanted = [*columns.basket, *items, *([columns.quantity] if columns.quantity else [])]

    def batch(frame: pl.DataFrame) -> Batch:
        keys, values = (
            pl.DataFrame([frame.get_column(name) for name in names])
            for names in (columns.basket, items)
        )
        bought = _purchases(frame[columns.quantity]) if columns.quantity else None
        return Batch(values, keys=keys, bought=bought)

    wanted = list(dict.fromkeys(wanted))
    return lambda work: table.map(wanted, lambda frame: work(batch(frame)))


def quantities(values: pl.Series, decimal: str | None, likely: str | None) -> pl.Series:
    advice = f"Correct it, or keep every line with {option('quantity', False)}."
    return numbers.parse(without_header(values), decimal, likely, advice)


def without_header(values: pl.Series) -> pl.Series:
    """Files that were joined end to end repeat their header."""
    if values.dtype == pl.String and (values == values.name).any():
        return values.replace(values.name, None)
    return values


def _purchases(values: pl.Series) -> Mask | None:
    # Only the sign matters here, and it is the same with either decimal mark.
    bought = (quantities(values, None, ".") > 0).fill_null(True)
    return None if bought.all() else bought.to_numpy()
