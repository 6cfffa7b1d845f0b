from collections import Counter
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy import stats

import basketry as bk
from basketry.insights.holdout import hold_out
from basketry.options.insights import BacktestOptions
from tests.reading.views import contents


def by_method(found):
    return {row["method"]: row for row in found.to_polars().iter_rows(named=True)}


def dated(baskets):
    """A basket a day, from the start of 2024."""
    lines = [
        (order, item, date(2024, 1, 1) + timedelta(order))
        for order, items in enumerate(baskets)
        for item in items
    ]
    return bk.read(pl.DataFrame(lines, ["order_id", "item", "date"], orient="row"))


def test_hits_are_those_of_trying_each_basket_in_turn(sample):
    options = {"test": "2025-12", "n": 4, "min_count": 5, "min_lift": 3.5}
    held = hold_out(sample, BacktestOptions(**options))
    rules = bk.mine(held.earlier, min_count=5, min_lift=3.5, max_size=2).recommender()
    popularity = Counter(item for basket in contents(held.earlier) for item in basket)
    best = sorted(popularity, key=lambda item: (-popularity[item], item))
    hits, covered = Counter(), 0
    for shown, hidden in zip(contents(held.shown), held.hidden, strict=True):
        assert hidden not in shown
        offered = rules.for_one(shown, 4)["item"].to_list()
        sellers = [item for item in best if item not in shown]
        hits["rules"] += hidden in offered
        hits["best-sellers"] += hidden in sellers[:4]
        hits["rules, then best-sellers"] += hidden in list(dict.fromkeys(offered + sellers))[:4]
        covered += bool(offered)

    rows, tested = by_method(bk.backtest(sample, **options)), len(held.shown)
    assert {name: row["hits"] for name, row in rows.items()} == hits
    assert len(set(hits.values())) == 3
    assert rows["rules"]["coverage_rate"] == covered / tested < 1
    interval = stats.binomtest(hits["rules"], tested).proportion_ci(method="wilson")
    assert (rows["rules"]["low_hit_rate"], rows["rules"]["high_hit_rate"]) == pytest.approx(
        interval
    )
    assert (
        rows["rules"]["low_gain"]
        < hits["rules"] / hits["best-sellers"]
        < rows["rules"]["high_gain"]
    )


@pytest.mark.parametrize("split", [{"test": "2024-04-10.."}, {"test_share": 0.5}])
def test_nothing_is_learnt_from_later_baskets(split):
    baskets = dated([["a", "b"], ["c", "d"]] * 50 + [["a", "c"], ["new", "newer"]] * 50)
    found = bk.backtest(baskets, n=1, **split)
    assert (found.summary["learning_baskets"], found.summary["rules"]) == (100, 4)
    assert by_method(found)["rules"]["hits"] == 0
    assert by_method(found)["rules"]["coverage_rate"] == 0.5
    assert by_method(bk.backtest(baskets, n=4, shuffle=True))["rules"]["hit_rate"] == 1


def test_baskets_after_the_test_period_are_not_used():
    summary = bk.backtest(
        dated([["a", "b"]] * 59 + [["a"]] + [["a", "b"]] * 99), test="2024-02"
    ).summary
    assert [summary[name] for name in ("learning_baskets", "test_baskets", "too_small")] == [
        31,
        28,
        1,
    ]
    assert summary["in_neither"] == 99
    assert summary["tested_on"] == "2024-02-01 to 2024-02-29"


def test_each_item_is_as_likely_to_be_hidden():
    held = hold_out(bk.read([["a", "b", "c"]] * 5000), BacktestOptions())
    assert stats.chisquare(np.unique(held.hidden, return_counts=True)[1]).pvalue > 0.01
    assert (len(held.earlier), held.hidden.n_unique()) == (4000, 3)


def test_the_seed_settles_the_draw(sample):
    hits = [
        bk.backtest(sample, shuffle=True, seed=s).to_polars()["hits"].to_list() for s in (1, 1, 2)
    ]
    assert hits[0] == hits[1] != hits[2]


def test_no_rules_is_a_result(sample):
    rows = by_method(bk.backtest(sample, min_lift=1000))
    assert rows["rules"]["coverage_rate"] == 0
    assert rows["rules, then best-sellers"]["hits"] == rows["best-sellers"]["hits"] > 0


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"test": "2025"}, "no baskets to learn from. The dates cover 2025-01-01 to 2025-12-31"),
        ({"test": "2026"}, "no baskets of two or more items to test on"),
        ({"test_share": 1}, "below 1"),
        ({"test": "2025-12", "shuffle": True}, "not both"),
        ({"by": "lfit"}, "Did you mean 'lift'"),
    ],
)
def test_bad_options(sample, asked, message):
    with pytest.raises(bk.BasketryError, match=message):
        bk.backtest(sample, **asked)


def test_online_retail_beats_best_sellers_five_times(online_retail):
    assert by_method(bk.backtest(online_retail, test="2011-11"))["rules"]["gain"] >= 5


def test_groceries_is_no_worse_than_best_sellers(groceries):
    assert by_method(bk.backtest(groceries))["rules"]["gain"] >= 1
