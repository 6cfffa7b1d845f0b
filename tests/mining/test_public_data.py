"""Counts that independent programs give on public data sets."""

import json

import pytest

import basketry as bk


@pytest.fixture(scope="module")
def cases(shared):
    listed = json.loads((shared / "expected/counts.json").read_text())
    assert listed
    return [(case, bk.read(shared / "data" / case["file"])) for case in listed]


@pytest.mark.parametrize("algorithm", ["auto", "fpgrowth", "apriori"])
def test_itemsets_and_rules(cases, algorithm):
    for case, baskets in cases:
        options = {"min_count": case["min_count"], "algorithm": algorithm}
        counts = bk.itemsets(baskets, **options).to_polars()["count"]
        assert len(counts) == case["itemsets"]["all"]
        assert counts.sum() == case["itemsets"]["sum_of_all_counts"]
        if expected := case.get("rules"):
            options["min_confidence"] = expected["min_confidence"]
            assert len(bk.mine(baskets, **options)) == expected["rules"]
            assert len(bk.mine(baskets, max_consequent=1, **options)) == expected["one_consequent"]


@pytest.mark.parametrize("kind", ["closed", "maximal", "generators"])
def test_kinds(cases, kind):
    for case, baskets in cases:
        found = bk.itemsets(baskets, min_count=case["min_count"], kind=kind)
        assert len(found) == case["itemsets"][kind]


def test_the_papers_setting_on_groceries(shared):
    rules = bk.mine(shared / "data/groceries.csv", top_items=50, min_lift=1)
    assert (len(rules), rules.summary["upper_bound"]) == (2114, 50 * 49)
