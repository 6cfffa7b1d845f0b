"""Run Python on the executors, and wait for a Spark job with progress and Ctrl-C."""

import contextvars
import re
import uuid
import warnings
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark import TaskContext, inheritable_thread_target
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import LongType, StructField, StructType

import basketry
from basketry.errors import BasketryError, on_command_line
from basketry.runtime import progress
from basketry.runtime.arrays import Counts
from basketry.runtime.parallel import POLL_SECONDS, running

T = TypeVar("T")
Batches = Iterator[pa.RecordBatch]
#: Takes one partition, and gives the columns of its output, some rows at a time.
Task = Callable[[Batches], Iterator[Any]]

#: Spark passes on only the text of an executor's error, so ours is marked off in it.
_OURS = re.compile(r"(BasketryError|TooManyResults): <<(.*?)>>$", re.DOTALL | re.MULTILINE)
_ABSENT = re.compile(r"ModuleNotFoundError: No module named '(\w+)")
_COUNTS = StructType([StructField(name, LongType()) for name in ("place", "count")])
_COALESCE_CACHED = "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning"


def on_executors(frame: DataFrame, task: Task, schema: StructType) -> DataFrame:
    """The frame that ``task`` makes of each partition."""
    version, spelling = basketry.__version__, on_command_line.get()

    def run(batches: Batches) -> Batches:
        return _run(task, batches, schema, version, spelling)

    with explained():
        return frame.mapInArrow(run, schema)


def _run(task: Task, batches: Batches, schema: StructType, version: str, spelling: bool) -> Batches:
    context, arrow = TaskContext.get(), to_arrow_schema(schema)
    on_command_line.set(spelling)
    try:
        if version != basketry.__version__:
            raise BasketryError(
                f"The driver has basketry {version}, and an executor {basketry.__version__}. "
                "Install one version on both."
            )
        with running(int(context.cpus()) if context else 1, show_progress=False):
            for columns in task(batches):
                yield from pa.table(columns).cast(arrow).to_batches()
    except BasketryError as error:
        raise type(error)(f"<<{error}>>") from None


def collect(frame: DataFrame, stage: str) -> pl.DataFrame:
    """A small frame, on the driver."""
    return pl.DataFrame(waited(frame.sparkSession, frame.toArrow, stage))


def added_up(rows: DataFrame, keys: list[str], stage: str) -> pl.DataFrame:
    """The sums of the other columns for each key. They fit the driver, so few tasks will do."""
    sums = [sql.sum(name).alias(name) for name in rows.columns if name not in keys]
    shared_out = rows.repartition(parallelism(rows.sparkSession), *keys)
    return collect(shared_out.groupBy(*keys).agg(*sums), stage)


def summed(frame: DataFrame, task: Callable[[Batches], Iterator[Counts]], stage: str) -> Counts:
    """The sum of the arrays that ``task`` makes of each partition. They may differ in length."""

    def as_rows(batches: Batches) -> Iterator[dict[str, Any]]:
        for counts in task(batches):
            places = np.flatnonzero(counts)
            yield {"place": places, "count": counts[places]}

    rows = on_executors(frame, as_rows, _COUNTS)
    found = added_up(rows, ["place"], stage)
    places = found["place"].to_numpy()
    counts = np.zeros(places.max(initial=-1) + 1, np.int64)
    counts[places] = found["count"].to_numpy()
    return counts


def waited(spark: SparkSession, action: Callable[[], T], stage: str) -> T:
    """Run ``action`` on another thread, and cancel its jobs if this one is interrupted."""
    tag = f"basketry-{uuid.uuid4()}"
    cancel: Callable[[str], object]
    if _is_connect(spark):
        mark, cancel = spark.addTag, spark.interruptTag
    else:  # Here the session's own tags do not reach the job behind ``toArrow``.
        mark, cancel = spark.sparkContext.addJobTag, spark.sparkContext.cancelJobsWithTag

    def tagged() -> T:
        mark(tag)
        return action()

    with explained(), ThreadPoolExecutor(1, "basketry-spark") as pool:
        job = pool.submit(contextvars.copy_context().run, inheritable_thread_target(spark)(tagged))
        try:
            while not wait([job], POLL_SECONDS).done:
                progress.report(stage)
        finally:
            while not job.done():  # An action may start another job after one was cancelled.
                cancel(tag)
                wait([job], POLL_SECONDS)
        result: T = job.result()
        return result


@contextmanager
def explained() -> Iterator[None]:
    """Turn what Spark reports, with its stack traces, into a message."""
    try:
        with warnings.catch_warnings():  # PySpark warns of pandas 3, though only Arrow is used.
            warnings.filterwarnings("ignore", ".*pandas >= 3", FutureWarning)
            yield
    except (PySparkException, Py4JError) as error:
        text = str(error)
        if ours := _OURS.search(text):
            raise getattr(basketry, ours[1])(ours[2]) from None
        if absent := _ABSENT.search(text):
            raise BasketryError(
                f"The executors' Python has no {absent[1]}. Install 'basketry[spark]' on every "
                "worker, or ship an environment that has it, as the page on scale describes."
            ) from None
        causes = re.findall(r"^(?:: |Caused by: )?([\w.$]+(?:Error|Exception): .+)", text, re.M)
        reason = causes[-1] if causes else text.strip().split("\n")[0]
        raise BasketryError(f"Spark failed: {reason[:600]}") from error


class Kept:
    """A frame that the executors keep, in memory or on disk, for as long as this is in use.

    Spark computes again what a lost executor held.
    """

    def __init__(self, frame: DataFrame) -> None:
        # Spark finds cached frames by their plans, and would give a later read the files' old rows.
        self.frame = frame.where(sql.lit(str(uuid.uuid4())).isNotNull())
        self.release = weakref.finalize(self, _forget, self.frame)
        self.release.atexit = False
        settings = frame.sparkSession.conf
        with suppress(PySparkException):  # Serverless clusters cache nothing, and so read again.
            # Otherwise the smallest input would be kept as 200 partitions, each a Python task.
            theirs = settings.get(_COALESCE_CACHED)
            settings.set(_COALESCE_CACHED, "true")
            try:
                self.frame.persist()
            finally:
                settings.set(_COALESCE_CACHED, str(theirs))

    def __getstate__(self) -> dict[str, Any]:
        """Baskets go to the executors for their labels and counts, but a frame cannot."""
        return {}


def _is_connect(spark: SparkSession) -> bool:
    return type(spark).__module__.startswith("pyspark.sql.connect")


def _forget(frame: DataFrame) -> None:
    with suppress(Exception):  # The session may have ended, and the cache with it.
        frame.unpersist()


def parallelism(spark: SparkSession) -> int:
    """How many tasks the cluster runs at once."""
    if not _is_connect(spark):
        return spark.sparkContext.defaultParallelism
    # Connect has no call for it, but splits a range into that many.
    numbers = spark.range(1 << 20).select(sql.spark_partition_id())
    return int(waited(spark, lambda: numbers.tail(1), "Asking Spark for its size")[0][0]) + 1
