"""On the driver: settle the items of all partitions, and count the baskets of each."""

import numpy as np
import polars as pl
from pyspark.sql import DataFrame

from basketry.baskets import Audit
from basketry.baskets.audit import Note
from basketry.options.reading import ReadOptions
from basketry.reading import notes as wording
from basketry.reading.cleaning.items import Items, as_integers, identify, without
from basketry.reading.plan import Plan
from basketry.reading.table import Table
from basketry.runtime.arrays import NONE
from basketry.spark import jobs, tallies
from basketry.spark.baskets import SparkBaskets
from basketry.spark.catalogue import Catalogue


def assemble(blocks: DataFrame, table: Table, plan: Plan, options: ReadOptions) -> SparkBaskets:
    kept = jobs.Kept(blocks)
    totals = tallies.totals(kept.frame, bool(plan.columns.label or table.item_names))
    if not totals.n_baskets:
        raise wording.no_baskets(table.name, totals.notes)
    forgiving = table.by_people and not options.exact_labels
    items, notes = _items(totals, table, options, forgiving)
    numbers, most = items.recode, options.max_basket_size
    one_to_one = len(np.setdiff1d(numbers, [NONE])) == len(numbers)
    values = totals.values.select(*tallies.VALUE, number=pl.Series(numbers))
    catalogue = Catalogue(values, len(items.labels), one_to_one, most)

    counts, empty, large = np.zeros(len(items.labels), np.int64), totals.empty, 0
    if one_to_one and most is None:
        counts[numbers] = totals.values["baskets"].to_numpy()
        held = int(counts.sum())
    else:
        counts, by_size = catalogue.counted(kept)
        held, empty = int(by_size @ np.arange(len(by_size))), int(by_size[0])
        if most and (large := int(by_size[most + 1 :].sum())) == totals.n_baskets:
            raise wording.none_small_enough(most, int(np.flatnonzero(by_size)[0]))
    repeats = int(totals.values["lines"].to_numpy()[numbers != NONE].sum()) - held
    notes = [*plan.notes(), *table.notes, *table.late_notes(), *totals.notes, *notes]
    notes = [*dict.fromkeys(notes), *wording.on_sets(repeats, empty)]
    if most and large:
        notes.append(wording.large_baskets(large, most))

    order = items.labels.arg_sort().to_numpy()
    order = order[counts[order] > 0]
    return SparkBaskets(
        labels=items.labels.gather(order).alias("item"),
        item_counts=counts[order],
        n_baskets=totals.n_baskets - large,
        audit=Audit(plan.layout, plan.columns.roles(), tuple(notes)),
        sources=table.paths,
        read_options=options,
        forgiving=forgiving,
        keys=None if items.keys is None else items.keys.gather(order).alias("item"),
        numbers=order,
        catalogue=catalogue,
        blocks=kept,
    )


def _items(
    totals: tallies.Totals, table: Table, options: ReadOptions, forgiving: bool
) -> tuple[Items, list[Note]]:
    lines = totals.values["lines"].to_numpy()
    items = identify(totals.typed, lambda: lines, table.by_people, forgiving)
    if table.integer_labels:
        items = as_integers(items)
    if not options.exclude:
        return items, list(items.notes)
    kept = without(items, totals.typed, tuple(options.exclude), forgiving)
    return kept, [*items.notes, wording.excluded(items, kept, lines)]
