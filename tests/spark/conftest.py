"""One real cluster for all tests: two executor processes, on loopback, with no web UI."""

import os
import shutil

import pytest

pytest.register_assert_rewrite("tests.spark.lines")

#: These tests move a few rows at a time, so an optimising compiler would only cost time.
_LIGHT = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SETTINGS = {
    "spark.sql.shuffle.partitions": "3",
    "spark.driver.extraJavaOptions": _LIGHT,
    "spark.executor.extraJavaOptions": _LIGHT,
}


@pytest.fixture(scope="session")
def spark():
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Spark needs Java 17 or later")
    from basketry.spark.session import started

    with started("local-cluster[2,1,1024]", SETTINGS) as session:
        yield session
