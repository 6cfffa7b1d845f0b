import random

import pytest

import basketry as bk
from tests import oracle

SHOP = [["tea", "jam"], ["tea"], ["jam", "oat"], ["jam", "tea", "oat"]]


def holders(baskets, items):
    return [number for number, basket in enumerate(baskets, 1) if set(items) <= set(basket)]


def test_rules_measured_on_other_baskets(case, reopened):
    baskets, rules = case
    rng, gone = random.Random(1), baskets[0][0]
    new = "new" if isinstance(gone, str) else 999
    others = [[x for x in rng.choice(baskets) if x != gone] + [new] for _ in range(30)]
    expected = {
        (left, right): tuple(len(holders(others, each)) for each in (left + right, left, right))
        for left, right in oracle.rules_of(rules)
    }
    for result in rules, reopened(rules):
        again = result.measured_on(others)
        assert list(oracle.rules_of(again).items()) == list(expected.items())
        assert again.summary["baskets"] == 30
    assert rules.measured_on(baskets).to_polars().equals(rules.to_polars())


def test_measures_follow_and_stale_columns_go(reopened):
    rules = bk.mine(SHOP, min_count=1).with_measures("jaccard").with_intervals()
    again = rules.measured_on([["tea", "jam"], ["tea"]])
    assert again.columns[-2:] == ["phi", "jaccard"]
    assert again.summary["narrowed"] == ["measured_on"]
    found = again.filter(max_size=2, consequent_in="jam").sort("confidence")
    assert found.select("antecedent", "confidence", "jaccard").rows() == [
        (["tea"], 0.5, 0.5),
        (["oat"], None, 0),
    ]
    assert again.recommend("jam")["item"].to_list() == ["tea"]
    assert len(again.non_redundant().filter(antecedent_in=["oat", "tea"], consequent_in="jam")) == 3
    assert not len(again.significant())
    assert reopened(again).to_polars().equals(again.to_polars())


def test_baskets_that_share_no_item_with_the_rules():
    assert bk.mine(SHOP).measured_on([["rye"]]).select("count").to_series().sum() == 0


def test_two_items_never_stand_for_one(tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text("order,item\n1,tea\n1,JAM\n")
    again = bk.mine([["Tea", "tea", "jam"]], min_count=1).measured_on(path).filter(min_count=1)
    assert set(oracle.rules_of(again)) == {(("jam",), ("tea",)), (("tea",), ("jam",))}


def test_the_baskets_behind_a_rule(case):
    baskets, rules = case
    for row in range(0, len(rules), 1 + len(rules) // 3):
        left, right = rules.take(row).select("antecedent", "consequent").row(0)
        both = holders(baskets, left + right)
        assert rules.baskets_of(row).ids().to_series().to_list() == both
        failing = [number for number in holders(baskets, left) if number not in both]
        assert rules.baskets_of(row, failing=True).ids().to_series().to_list() == failing


def test_the_baskets_behind_a_saved_set(reopened):
    sets = reopened(bk.itemsets(SHOP, min_count=2).filter(min_size=2, containing="tea"))
    assert sets.baskets_of(0, SHOP).ids().to_series().to_list() == [1, 4]
    assert len(sets.baskets_of(-1, [["tea"]])) == 0
    with pytest.raises(bk.BasketryError, match="Pass them"):
        sets.baskets_of(0)
    with pytest.raises(bk.BasketryError, match="below 1"):
        sets.baskets_of(1, SHOP)
