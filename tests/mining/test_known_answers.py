"""Small inputs whose answers can be worked out on paper, and that miners often get wrong."""

import polars as pl
import pytest

import basketry as bk
from tests.oracle import itemsets_of, rules_of

TEA, JAM, OAT = ("tea",), ("jam",), ("oat",)
BOTH = ("jam", "tea")


@pytest.fixture(params=["auto", "eclat", "fpgrowth", "apriori"])
def algorithm(request):
    return request.param


@pytest.mark.parametrize("support", [0.07, "7%", "7/100"])
def test_a_support_that_floats_cannot_hold_is_met_exactly(algorithm, support):
    found = bk.itemsets([BOTH] * 7 + [OAT] * 93, min_support=support, algorithm=algorithm)
    assert itemsets_of(found) == {TEA: 7, JAM: 7, BOTH: 7, OAT: 93}


@pytest.mark.parametrize(("together", "confidence"), [(4, 0.8), (5, 5 / 6), (5, "5/6")])
def test_a_rule_exactly_on_its_confidence_stays(algorithm, together, confidence):
    baskets = [BOTH] * together + [TEA, OAT]
    found = bk.mine(baskets, min_count=1, min_confidence=confidence, algorithm=algorithm)
    assert set(rules_of(found)) == {(TEA, JAM), (JAM, TEA)}


def test_full_confidence_keeps_one_direction(algorithm):
    found = bk.mine([BOTH, BOTH, TEA, OAT], min_support=0.5, min_confidence=1, algorithm=algorithm)
    assert rules_of(found) == {(JAM, TEA): (2, 2, 3)}


def test_an_item_counts_once_in_a_basket(algorithm):
    baskets = [["tea", "tea", "jam", "jam", "jam"], TEA, OAT]
    found = bk.itemsets(baskets, min_count=1, algorithm=algorithm)
    assert itemsets_of(found) == {TEA: 2, JAM: 1, BOTH: 1, OAT: 1}
    assert sorted(bk.mine(baskets).to_polars()["confidence"]) == [0.5, 1]


def test_a_support_of_zero_lists_only_sets_that_occur(algorithm):
    found = bk.itemsets([TEA, JAM], min_support=0, algorithm=algorithm)
    assert itemsets_of(found) == {TEA: 1, JAM: 1}
    assert found.summary["min_count"] == 1


def test_an_item_in_every_basket_can_be_a_consequent(algorithm):
    found = bk.mine([["bag", "tea"], ["bag"]], min_lift=1, algorithm=algorithm).to_polars()
    rule = found.row(by_predicate=pl.col("antecedent").list.first() == "tea", named=True)
    assert (rule["consequent"], rule["confidence"], rule["lift"]) == (["bag"], 1, 1)


def test_sets_have_no_hidden_limit_on_size(algorithm):
    assert len(bk.itemsets([range(12)] * 2, min_support=0.5, algorithm=algorithm)) == 4095


def test_rules_of_maximal_sets_count_their_sides_again():
    sets = bk.itemsets([BOTH] * 3 + [TEA], min_support=0.5, kind="maximal")
    assert itemsets_of(sets) == {BOTH: 3}
    assert rules_of(sets.rules(min_confidence=0.7)) == {
        (TEA, JAM): (3, 4, 3),
        (JAM, TEA): (3, 3, 4),
    }


@pytest.mark.parametrize("call", [bk.mine, bk.itemsets])
def test_an_empty_result_has_the_usual_columns_and_a_hint(call, algorithm):
    empty = call([TEA, JAM, OAT], min_support=0.5, algorithm=algorithm)
    assert len(empty) == 0
    assert empty.to_polars().schema == call([BOTH], min_count=1).to_polars().schema
    assert "min_support" in empty.summary["hint"]


def test_two_large_twin_baskets(algorithm):
    baskets = [[f"item {number}" for number in range(40)]] * 2 + [OAT] * 98
    assert len(bk.mine(baskets, min_count=2, max_size=2, algorithm=algorithm)) == 1560
    for kind, sets in ("closed", 2), ("maximal", 2), ("generators", 41):
        assert len(bk.itemsets(baskets, min_count=2, kind=kind, algorithm=algorithm)) == sets
    with pytest.raises(bk.TooManyResults, match="max_size"):
        bk.mine(baskets, min_count=2, algorithm=algorithm)


@pytest.mark.parametrize(("ties", "chosen"), [("label", JAM), ("first_seen", TEA)])
def test_a_tie_at_the_last_place_still_gives_exactly_f_items(ties, chosen):
    found = bk.itemsets([["oat", "tea"], ["oat", "jam"]], top_items=2, max_size=1, ties=ties)
    assert itemsets_of(found) == {OAT: 2, chosen: 1}
    assert found.summary["item_threshold"] == 1


def test_the_default_measures():
    found = bk.mine([BOTH] * 3 + [TEA, TEA, JAM] + [OAT] * 4, min_count=2).to_polars()
    rule = found.row(by_predicate=pl.col("antecedent").list.first() == "tea", named=True)
    assert rule == {
        "antecedent": ["tea"],
        "consequent": ["jam"],
        "count": 3,
        "antecedent_count": 5,
        "consequent_count": 4,
        "support": 0.3,
        "confidence": 0.6,
        "lift": 1.5,
        "leverage": 0.1,
        "conviction": 1.5,
        "phi": pytest.approx(10 / (5 * 5 * 4 * 6) ** 0.5),
    }


def test_apriori_reports_the_work_at_each_level():
    """abc and abd are joined from frequent pairs, and abd is pruned as bd is not frequent."""
    baskets = [list("abc"), list("abc"), list("ad"), list("ad"), list("b")]
    assert bk.itemsets(baskets, min_count=2, algorithm="apriori").summary["levels"] == [
        {"size": 1, "candidates": 4, "frequent": 4},
        {"size": 2, "candidates": 6, "frequent": 4},
        {"size": 3, "candidates": 1, "frequent": 1},
    ]
