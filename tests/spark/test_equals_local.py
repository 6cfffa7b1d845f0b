"""A real cluster gives what one machine gives."""

import os

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import basketry as bk
from basketry import spark as on_spark
from basketry.spark import rounds, searcher
from tests import cases
from tests.spark.lines import (
    assert_same_baskets,
    assert_same_result,
    assert_same_rows,
    on_cluster,
    order_lines,
)

#: Each takes a second or two here. test_splitting.py runs all of them, with no cluster.
SEEDS = range(int(os.environ.get("BASKETRY_SPARK_SEEDS", "6")))
#: 9, 10 and 11 tie for second place, where "10" and "11" come first as text.
TIED = [[1, 9, 9], [1, 10, 11], [], [1, 9, 10, 11, 10], [1, 5], [9, 10, 11, 1], [5, 1]]


@pytest.fixture(scope="module")
def tied(spark):
    """Far more partitions than rows."""
    lines = order_lines(TIED)
    return bk.read(on_cluster(spark, lines, 25)), bk.read(lines)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_contract_inputs(spark, seed):
    data = cases.baskets(seed)
    frame = order_lines(data, seed) if seed % 2 else pl.DataFrame({"items": data})
    found, local = bk.read(on_cluster(spark, frame, [1, 2, 5][seed % 3])), bk.read(frame)
    assert_same_baskets(found, local)
    for mine, options_of in (bk.itemsets, cases.itemset_options), (bk.mine, cases.rule_options):
        options = options_of(seed, data) | {"ties": "label"}
        assert_same_result(mine(found, **options), mine(local, **options))


def test_ties_nulls_repeats_and_empty_partitions(tied):
    assert_same_baskets(*tied)
    found, local = (bk.mine(baskets, top_items=3, max_size=3) for baskets in tied)
    assert_same_result(found, local)
    assert set(found.to_polars()["antecedent"].explode()) == {1, 10, 11}


def test_the_default_budget(tied):
    assert_same_result(*(bk.mine(baskets, max_rules=7) for baskets in tied))


def test_a_forecast_and_its_earlier_results(tied):
    found, local = (bk.forecast(b, top_items=5, min_lift=1, time_limit=None) for b in tied)
    assert found.exact == local.exact == len(bk.mine(tied[1], top_items=5, min_lift=1))
    assert_frame_equal(found.table().to_polars(), local.table().to_polars())
    earlier = [bk.mine(tied[1], top_items=4)]
    found, local = (bk.forecast(b, top_items=5, previous=earlier, exact=False) for b in tied)
    assert found.lower == local.lower >= len(earlier[0]) > 0
    assert found.upper == local.upper


def test_a_result_fetched_in_several_rounds(tied, monkeypatch, tmp_path):
    monkeypatch.setattr(searcher, "FIRST_BUDGET", 2)
    monkeypatch.setattr(rounds, "FETCH_NODES", 3)
    bk.write_itemsets(tied[0], tmp_path / "sets.parquet", min_count=1)
    assert_same_result(bk.load(tmp_path / "sets.parquet"), bk.itemsets(tied[1], min_count=1))


@pytest.mark.parametrize(
    "options",
    [{"min_count": 1}, {"min_count": 1, "kind": "closed"}, {"min_count": 99}],
    ids=["all", "closed", "none"],
)
def test_rules_kept_as_a_frame(tied, options):
    assert_same_rows(on_spark.rules_frame(tied[0], **options), bk.mine(tied[1], **options))


def test_itemsets_written_by_the_executors(spark, tied, tmp_path):
    folder = str(tmp_path / "sets")
    on_spark.itemsets_frame(tied[0], min_count=1, kind="generators").write.parquet(folder)
    expected = bk.itemsets(tied[1], min_count=1, kind="generators")
    assert_same_rows(spark.read.parquet(folder), expected)


@pytest.mark.parametrize("partitions", [1, 7])
def test_retail(spark, shared, partitions, tmp_path):
    text = (shared / "data" / "retail.dat").read_text().splitlines()
    arrays = pl.DataFrame({"item": [list(map(int, line.split())) for line in text]})
    lines = arrays.with_row_index("basket").cast({"basket": pl.Int64}).explode("item")
    (lines if partitions == 1 else arrays).write_parquet(path := tmp_path / "retail.parquet")
    found = bk.read(spark.read.parquet(str(path)).repartition(partitions))
    local, options = bk.read(lines), {"min_count": 9, "min_confidence": 0.5, "max_consequent": 1}
    assert_same_result(rules := bk.mine(found, **options), bk.mine(local, **options))
    assert len(rules) == 370_233
