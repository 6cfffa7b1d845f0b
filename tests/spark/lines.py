"""Inputs for a cluster, and the comparison with one machine."""

import random

import polars as pl
from polars.testing import assert_frame_equal


def order_lines(baskets, seed=0):
    """Rows in no order. An empty basket is a row with no item, and some rows have no basket."""
    rows = [(at, item) for at, basket in enumerate(baskets) for item in basket or [None]]
    rows += [(None, baskets[0][0]), (0, None), (None, None)]
    random.Random(seed).shuffle(rows)
    return pl.DataFrame(rows, ["basket", "item"], orient="row", infer_schema_length=None)


def on_cluster(spark, frame, partitions=2):
    return spark.createDataFrame(frame.to_arrow()).repartition(partitions)


def assert_same_baskets(found, expected):
    assert len(found) == len(expected)
    assert found.labels.equals(expected.labels, check_dtypes=True)
    assert found.item_counts.tolist() == expected.item_counts.tolist()
    assert sorted(found.audit.lines()) == sorted(expected.audit.lines())


def assert_same_result(found, expected):
    """The same rows in the same order."""
    assert_frame_equal(found.to_polars(), expected.to_polars(), check_exact=True)
    assert found.summary == expected.summary


def assert_same_rows(frame, expected):
    found, table = pl.DataFrame(frame.toArrow()), expected.to_polars()
    by = expected.item_columns
    assert_frame_equal(found.sort(by), table.sort(by), check_exact=True)
