"""Lost executors, cancelled jobs, and data that changes under a search."""

import time

import psutil
import pytest

import basketry as bk
from basketry import synthetic
from basketry.runtime import progress
from tests.spark.lines import assert_same_result


def executors(spark):
    """The executor processes of this cluster, which its own Java process started."""
    driver = psutil.Process(spark.sparkContext._gateway.proc.pid)
    return [
        process
        for process in driver.children(recursive=True)
        if process.status() != psutil.STATUS_ZOMBIE
        and "org.apache.spark.executor.CoarseGrainedExecutorBackend" in process.cmdline()
    ]


def running_tasks(spark):
    tracker = spark.sparkContext.statusTracker()
    stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
    return sum(stage.numActiveTasks for stage in stages)


@pytest.mark.filterwarnings("ignore:.*pandas >= 3")
def test_a_stopped_call_cancels_its_job(spark):
    def endless(batches):
        time.sleep(600)
        yield from batches

    def interrupt(*_):
        if running_tasks(spark):
            raise KeyboardInterrupt

    frame = spark.range(1, numPartitions=1).toDF("item").mapInArrow(endless, "item long")
    with pytest.raises(KeyboardInterrupt), progress.observed(interrupt):
        bk.read(frame)
    while spark.sparkContext.statusTracker().getActiveJobsIds():
        time.sleep(0.05)


def test_files_that_changed_give_an_error_and_a_new_read_sees_them(spark, tmp_path):
    def saved(*items):
        (tmp_path / "orders.json").write_text(f'{{"items": {list(items)}}}')
        return spark.read.schema("items array<long>").json(str(tmp_path / "orders.json"))

    first = bk.read(saved(1, 2, 3))
    assert bk.read(saved(1, 2, 4)).labels.to_list() == [1, 2, 4]
    first.unpersist()
    with pytest.raises(bk.BasketryError, match="rows were not the same"):
        bk.mine(first, top_items=3)


def test_an_executor_killed_during_the_search(spark, tmp_path):
    lines = synthetic.supermarket(20_000).sample(fraction=1, shuffle=True, seed=0)
    lines.write_parquet(path := tmp_path / "orders.parquet", row_group_size=50_000)
    spark.conf.set(setting := "spark.sql.adaptive.coalescePartitions.enabled", "false")
    baskets, killed = bk.read(spark.read.parquet(str(path))), []
    spark.conf.unset(setting)
    assert baskets.parallelism == len(executors(spark)) == 2

    def kill_one(*_):
        if not killed and running_tasks(spark) >= 2:  # Each executor runs one task at a time.
            killed.append(executors(spark)[0])
            killed[0].kill()

    options = {"min_count": 3, "max_size": 3}
    with progress.observed(kill_one):
        found = bk.mine(baskets, **options)
    assert killed
    assert killed[0] not in executors(spark)
    assert_same_result(found, bk.mine(lines, **options))
    assert len(found) > 10_000
