"""Files, read on a cluster. Spark reads Parquet, and the executors open any other file."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql import SparkSession, types
from pyspark.sql import functions as sql

from basketry.options.reading import ReadOptions
from basketry.reading.plan import Plan
from basketry.reading.sources import files, open_source, translated_errors
from basketry.reading.sources.joined import JoinedTable
from basketry.reading.table import Table
from basketry.spark import blocks, jobs, reading
from basketry.spark.assembly import assemble
from basketry.spark.baskets import SparkBaskets


def reader(names: Sequence[str], options: ReadOptions) -> Callable[[SparkSession], SparkBaskets]:
    """What reads these files on a cluster. An address, such as ``s3a://sales``, holds Parquet."""
    if any(re.match(r"\w+://", name) for name in names):
        return partial(_parquet, names, {}, options)
    with translated_errors(names[0]):
        found = files.find(list(names))
        paths = [str(file.path) for file in found if file.path and not file.packing()]
        if len(paths) < len(found) or not all(file.start().startswith(b"PAR1") for file in found):
            table = open_source(list(names), options)
            return partial(_opened_by_executors, table, reading.planned(table, options), options)
    # Spark takes every path for a pattern. Folders such as store=12 under the base give columns.
    literal = ["file://" + re.sub(r"([\\*?\[\]{}])", r"\\\1", path) for path in paths]
    base = {"basePath": "file://" + os.path.commonpath([Path(path).parent for path in paths])}
    return partial(_parquet, literal, base, options)


def _parquet(
    paths: Sequence[str], settings: dict[str, str], options: ReadOptions, spark: SparkSession
) -> SparkBaskets:
    with jobs.explained():
        frame = spark.read.options(mergeSchema=True, **settings).parquet(*paths)
    return reading.read(frame, options)


@jobs.explained()
def _opened_by_executors(
    table: Table, plan: Plan, options: ReadOptions, spark: SparkSession
) -> SparkBaskets:
    """One task a file, with the local reader, so that a file means what it does on one machine."""
    last_runs_on = plan.layout == "baskets" and plan.item_columns[-1:] == tuple(table.names[-1:])
    table = table.settle(plan.used(), last_runs_on)
    reader, parts = blocks.Reader.of(table, plan, options), [table]
    keys = reading.key_names(plan)
    if isinstance(table, JoinedTable) and (
        not keys or (plan.layout == "lines" and table.is_csv(keys))
    ):
        parts = [replace(table, parts=[part]) for part in table.parts]
    numbers = spark.range(len(parts), numPartitions=len(parts))
    if not keys or len(parts) == 1:
        packed = jobs.on_executors(numbers, partial(_each, reader.of_table, parts), blocks.SCHEMA)
        return assemble(packed, table, plan, options)

    names = reading.needed(table, plan, options)
    schema = types.StructType(
        [types.StructField(n, types.StringType()) for n in reading.places(names)]
    )
    rows = jobs.on_executors(numbers, partial(_each, partial(_as_rows, names), parts), schema)
    # Ids that differ only in spaces are one basket, and rows of totals are known by coming last.
    loose = [sql.regexp_replace(f"_{names.index(key)}", r"[^\p{L}\p{N}]", "") for key in keys]
    rows = reading.by_basket(rows.withColumn("row", sql.monotonically_increasing_id()), loose)
    rows = rows.sortWithinPartitions("row").drop("row")
    packed = jobs.on_executors(rows, partial(reader.of_rows, names), blocks.SCHEMA)
    return assemble(packed, table, plan, options)


def _each(
    work: Callable[[Table], Iterator[Any]], parts: list[Table], batches: jobs.Batches
) -> Iterator[Any]:
    for batch in batches:
        for number in batch["id"].to_pylist():
            with translated_errors(None):
                yield from work(parts[number])


def _as_rows(names: list[str], table: Table) -> Iterator[pa.Table]:
    for frame in table.batches(names):
        yield frame.to_arrow().rename_columns(reading.places(names))
