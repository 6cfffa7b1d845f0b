"""Choose the reader of a layout, and give its rows their keys."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from basketry.options.reading import ReadOptions
from basketry.reading.layouts import attributes, lines, onehot, rows
from basketry.reading.layouts.batch import Batch, Entries
from basketry.reading.plan import Plan
from basketry.reading.table import ListsTable, Table


def entries(table: Table, plan: Plan, options: ReadOptions) -> Entries:
    if plan.layout == "lines":
        return lines.entries(table, plan.columns)
    if isinstance(table, ListsTable):
        lengths, values = table.lists
        found = Entries(iter([Batch(values.to_frame(), lengths, named=table.present)]))
    elif plan.layout == "onehot":
        found = onehot.entries(table, plan)
    elif plan.layout == "attributes":
        found = Entries(attributes.batches(table, plan, options))
    else:
        found = rows.entries(table, plan)
    return found._replace(batches=_keyed(table, plan, found.batches))


def _keyed(table: Table, plan: Plan, batches: Iterator[Batch]) -> Iterator[Batch]:
    names = plan.columns.basket or ((plan.index,) if plan.index else ())
    if table.no_blank_rows:
        batches = (batch._replace(named=np.ones_like(batch.lengths, bool)) for batch in batches)
    if not names:
        yield from batches
        return
    keys, start = pl.concat([table.sample[list(names)].clear(), *table.batches(names)]), 0
    for batch in batches:
        assert batch.lengths is not None
        own = keys.slice(start, len(batch.lengths))
        start += len(own)
        if plan.columns.basket:
            yield batch._replace(keys=own, named=None)
        else:
            named = own.to_series().cast(pl.String).str.contains(r"\S").fill_null(False).to_numpy()
            yield batch._replace(named=named if batch.named is None else named | batch.named)
