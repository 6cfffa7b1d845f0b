"""A usual name is taken at its word only if the first rows bear it out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import polars as pl

from basketry.errors import BasketryError, option
from basketry.options.reading import ReadOptions
from basketry.reading.recognition.evidence import Column
from basketry.reading.recognition.names import (
    Columns,
    named_columns,
    plain,
    recognise_columns,
    usual,
)
from basketry.reading.table import Table

#: What a column called "Type" holds if it is the type of a line, and not that of a product.
_KINDS = {"sale", "sales", "purchase", "refund", "return", "void"}


def vetted_columns(table: Table, names: Sequence[str], options: ReadOptions) -> Columns:
    """The roles of columns, passing over those that are not what their names suggest."""
    columns, given = recognise_columns(names, options), named_columns(names, options).used()

    def recognised(name: str | None) -> Column | None:
        return (
            Column(table.sample[name]) if name and name not in given and len(table.sample) else None
        )

    def without(column: Column) -> Columns:
        return vetted_columns(table, [name for name in names if name != column.name], options)

    status, date = recognised(columns.status), recognised(columns.date)
    if status and plain(status.name) == "type" and _KINDS.isdisjoint(map(str.lower, status.cells)):
        return without(status)
    if date and plain(date.name) == "day" and all(map(str.isalpha, date.cells)):
        return without(date)
    item, label = recognised(columns.item), recognised(columns.label)
    if item is None or item.is_list:
        return columns
    if label and label.cells and label.is_numbers and (named := without(label)).label:
        return named
    others = [name for name in names if name != item.name]
    other = columns.label or usual("code", others) or usual("label", others)
    if other is None or other in columns.basket:
        return columns
    if (item.is_empty and not columns.label) or _numbers_lines(item, other, columns, table.sample):
        rest = without(item)
        return rest if rest.item else replace(columns, item=other, label=None)
    codes = item.has_digits and not any(" " in cell for cell in item.distinct)
    if codes and not columns.label and plain(other).startswith("desc"):
        return replace(columns, label=other)
    return columns


def _numbers_lines(item: Column, other: str, columns: Columns, sample: pl.DataFrame) -> bool:
    """An "Item number" may only count the lines of each order, or those of the whole file."""
    if len(columns.basket) != 1 or not item.is_full or not plain(item.name).startswith("item"):
        return False
    described = Column(sample[other])
    if item.is_unique and len(sample) >= 20:
        return item.is_numbers and 0 < len(described.distinct) < 0.7 * len(described.cells)
    if item.cells[0] not in ("0", "1", "10") or not all(map(str.isdecimal, item.distinct)):
        return False
    numbers, orders = [int(cell) for cell in item.cells], sample[columns.basket[0]].to_list()
    counts = all(
        number == (above + max(numbers[0], 1) if order == before else numbers[0])
        for (above, before), (number, order) in pairwise(zip(numbers, orders, strict=True))
    )
    return counts and sample[[item.name, other]].n_unique() > len(item.distinct)


def check_customer_baskets(table: Table, columns: Columns) -> None:
    """Customers stand in for orders only if no column of an unusual name numbers the orders."""
    sample, key = table.sample, list(columns.basket)
    for series in sample[:, :200]:
        column = Column(series)
        if series.name in columns.used() or series.dtype.is_nested() or series.dtype == pl.Object:
            continue
        if not (column.is_full and column.runs > 0.3 and column.has_digits):
            continue
        if any(mark in cell for cell in column.distinct for mark in ":,.") or column.is_dates:
            continue
        # Each of its values has one customer, and it cuts their baskets into more.
        if len(column.distinct) == sample[[*key, series.name]].n_unique() > sample[key].n_unique():
            choice = key[0] if len(key) == 1 else key
            raise BasketryError(
                f"In {table.name}, {series.name!r} seems to number the orders. If it does, use "
                f"{option('basket', series.name)}. If not, use {option('basket', choice)}."
            )
