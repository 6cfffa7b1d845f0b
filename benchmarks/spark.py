"""basketry against MLlib's FPGrowth, on one cluster and the same Parquet files of order lines.

Each starts from the files and ends with all frequent sets on the driver.
"""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
from pyspark.ml.fpm import FPGrowth
from pyspark.sql import functions as sql

import basketry as bk
from basketry.runtime import progress
from basketry.spark import jobs
from basketry.spark.session import started
from benchmarks import workloads
from benchmarks.timing import beside, best

MASTER = "local-cluster[2,1,4096]"
SETTINGS = {"spark.executor.memory": "4g", "spark.driver.memory": "2g"}
CASES = {"Retail": 9, "supermarket": 28}
FILES = 4
#: MLlib is stopped after this long, and its time is then a lower bound.
PATIENCE = 200


def measure(data):
    with tempfile.TemporaryDirectory() as scratch, started(MASTER, SETTINGS) as spark:
        return [
            _race(spark, name, count, _saved(workloads.lines(name, data), Path(scratch) / name))
            for name, count in CASES.items()
        ]


def _saved(lines, folder):
    folder.mkdir()
    for number, part in enumerate(lines.iter_slices(-(-len(lines) // FILES))):
        part.write_parquet(folder / f"{number}.parquet")
    return folder


def _race(spark, name, count, folder):
    def ours():
        baskets = bk.read(spark.read.parquet(str(folder)), basket="basket", item="item")
        return bk.itemsets(baskets, min_count=count).to_polars()

    (seconds,), expected = best(ours, runs=4), ours()
    _mllib(spark.read.parquet(str(folder)).where("basket < 5000"), 20)  # Its warm-up.
    start, note = time.perf_counter(), f"MLlib was stopped after {PATIENCE} s"
    with suppress(progress.OutOfTime), progress.deadline(PATIENCE):
        found = jobs.waited(spark, lambda: _mllib(spark.read.parquet(str(folder)), count), "MLlib")
        note = "the same from both"
    theirs = time.perf_counter() - start
    if theirs < PATIENCE:
        found = pl.DataFrame(found).select(pl.col("items").list.sort(), count="freq")
        assert found.sort("items").equals(expected.drop("support").sort("items"))
    case, note = f"{name}, itemsets ({count} baskets)", f"{len(expected):,} sets; {note}"
    return beside(case, seconds, "MLlib FPGrowth", theirs, times=10, note=note)


def _mllib(lines, count):
    """Its baskets are cached, as its guide advises, since it passes over them three times."""
    baskets = lines.groupBy("basket").agg(sql.collect_set("item").alias("items"))
    baskets = baskets.repartition(lines.sparkSession.sparkContext.defaultParallelism).cache()
    try:
        model = FPGrowth(itemsCol="items", minSupport=(count - 0.5) / baskets.count()).fit(baskets)
        return model.freqItemsets.toArrow()
    finally:
        baskets.unpersist()
