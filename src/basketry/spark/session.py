"""A Spark session that lasts for one command."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from pyspark.sql import SparkSession

from basketry.errors import BasketryError, option
from basketry.options.reading import ReadOptions
from basketry.runtime import progress
from basketry.spark import files, jobs
from basketry.spark.baskets import SparkBaskets

_QUIET = {"spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF"}
_LOOPBACK = "127.0.0.1"
_ON_THIS_MACHINE = {
    "spark.ui.enabled": "false",
    "spark.driver.host": _LOOPBACK,
    "spark.driver.bindAddress": _LOOPBACK,
}


@contextmanager
def read_files(master: str, names: Sequence[str], **options: Any) -> Iterator[SparkBaskets]:
    """The baskets in these files, on a cluster that is held until the block ends."""
    read = files.reader(names, ReadOptions(**options))  # A wrong path need not wait for Spark.
    with started(master) as spark:
        yield read(spark)


@contextmanager
def started(master: str, settings: Mapping[str, str] | None = None) -> Iterator[SparkSession]:
    """The session that is running, or else a new one, which is stopped afterwards.

    Spark's own configuration applies too. A cluster on this machine listens only to this machine.
    """
    with ExitStack() as stack:
        if (spark := SparkSession.getActiveSession()) is None:
            progress.report("Starting Spark")
            with jobs.explained(), _own_interrupt_handler():
                spark = _builder(master).config(map=dict(settings or {})).getOrCreate()
            stack.callback(spark.stop)
        yield spark


def _builder(master: str) -> SparkSession.Builder:
    builder = SparkSession.builder.appName("basketry")
    if master.startswith("sc://"):
        return builder.remote(master)
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise BasketryError(
            f"{option('spark')} needs Java 17 or later. Install it, or point JAVA_HOME at it."
        )
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", _LOOPBACK)
        builder = builder.config(map=dict(_ON_THIS_MACHINE))
    return builder.master(master).config(map=dict(_QUIET))


@contextmanager
def _own_interrupt_handler() -> Iterator[None]:
    """Starting Spark replaces the handler of Ctrl-C, and ours also removes unfinished files."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)
