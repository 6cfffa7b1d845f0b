"""On the executors: a partition's rows, read by the local reader, as a few blocks of baskets.

All rows of a basket are in one partition, so whatever concerns baskets is settled here. What the
values of the item columns stand for depends on all partitions, and is left to the catalogue.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame, types

from basketry.options.reading import ReadOptions
from basketry.reading.cleaning.items import Items
from basketry.reading.plan import Plan
from basketry.reading.resolving import resolve
from basketry.reading.table import Table, in_memory
from basketry.runtime.arrays import Codes, Counts, offsets_of
from basketry.spark import tallies, wire
from basketry.spark.jobs import Batches, Kept

BLOCK_LINES = 1 << 21

SCHEMA = types.StructType(
    [
        *(types.StructField(name, types.BinaryType()) for name in ("values", "sizes", "items")),
        types.StructField("tally", types.ArrayType(tallies.ENTRY)),
    ]
)


class Block(NamedTuple):
    values: pl.DataFrame
    offsets: Counts
    #: Rows of ``values``.
    items: Codes


def contents(kept: Kept) -> DataFrame:
    """The columns that ``opened`` needs."""
    return kept.frame.drop("tally")


def opened(batches: Batches) -> Iterator[Block]:
    for row in wire.rows(batches):
        values = wire.frame(row["values"])
        sizes, items = (wire.array(row[name], np.uint32) for name in ("sizes", "items"))
        yield Block(values, offsets_of(sizes), items)


@dataclass(frozen=True)
class Reader:
    plan: Plan
    options: ReadOptions
    #: What the table of all rows says of itself, such as whether people typed it.
    traits: dict[str, Any]

    @classmethod
    def of(cls, table: Table, plan: Plan, options: ReadOptions) -> "Reader":
        names = "name", "by_people", "decimal", "item_names", "no_blank_rows"
        traits = {name: getattr(table, name) for name in names}
        return cls(plan, replace(options, exclude=None), traits)

    def of_rows(self, names: list[str], batches: Batches) -> Iterator[dict[str, Any]]:
        """The blocks of a partition whose columns have these names."""
        if filled := [batch for batch in batches if batch.num_rows]:
            frame = pl.DataFrame(pa.Table.from_batches(filled).rename_columns(names))
            del filled
            yield from self.of_frame(frame)

    def of_frame(self, frame: pl.DataFrame) -> Iterator[dict[str, Any]]:
        return self.of_table(in_memory(frame, **self.traits))

    def of_table(self, table: Table) -> Iterator[dict[str, Any]]:
        resolved = resolve(table, self.plan, self.options, check=True)
        notes = [note for note in resolved.notes if note not in resolved.items.notes]
        values, lines = tallies.as_text(resolved.values), resolved.lines()[:-1]
        each = np.arange(len(values), dtype=np.uint32)
        packed = replace(resolved, items=Items(pl.Series(each), None, each)).packed()
        offsets, sizes = packed.offsets, np.diff(packed.offsets).astype(np.uint32)
        baskets = np.zeros(len(values), np.int64)
        baskets[packed.origins] = packed.item_counts
        tally = tallies.of_partition(
            values.with_columns(lines=lines, baskets=baskets),
            resolved.values.dtypes,
            sizes,
            [*table.late_notes(), *notes],
        )
        held = wire.frame_cell(values[packed.origins])
        cuts = np.searchsorted(offsets, np.arange(BLOCK_LINES, offsets[-1], BLOCK_LINES))
        for first, last in itertools.pairwise([0, *np.unique(cuts), len(sizes)]):
            yield {
                "values": held,
                "sizes": wire.cell(sizes[first:last]),
                "items": wire.cell(packed.items[offsets[first] : offsets[last]]),
                "tally": tally.to_struct().implode().to_arrow(),
            }
            tally = tally.clear()
