"""Recognise a table's layout."""

from basketry.options.reading import ReadOptions
from basketry.reading.plan import Plan
from basketry.reading.recognition.names import recognise_columns
from basketry.reading.table import Table


def recognise(table: Table, options: ReadOptions) -> Plan:
    return Plan(table.layout or "lines", recognise_columns(table.names, options))
