import json
from fractions import Fraction

import numpy as np

import basketry as bk
from tests import oracle


def by_brute_force(rules):
    confidences = {}
    for (left, right), (both, alone, _) in rules.items():
        confidences.setdefault(right, {})[frozenset(left)] = Fraction(both, alone)
    return {
        (left, right)
        for (left, right), (both, alone, _) in rules.items()
        if not any(
            simpler < set(left) and confidence >= Fraction(both, alone)
            for simpler, confidence in confidences[right].items()
        )
    }


def test_agrees_with_brute_force_whichever_rules_the_result_holds(case, reopened):
    _, rules = case
    some = rules.take(np.random.default_rng(0).permutation(len(rules))[: len(rules) // 3])
    for result in rules, some, reopened(some):
        before = oracle.rules_of(result)
        expected = by_brute_force(before)
        assert list(oracle.rules_of(result.non_redundant())) == [r for r in before if r in expected]


def test_equal_confidence_is_redundant():
    baskets = 2 * [["tea", "jam"]] + 2 * [["tea", "oat", "jam"]] + 2 * [["oat"]]
    kept = oracle.rules_of(bk.mine(baskets, min_count=1).non_redundant())
    assert (("tea",), ("jam",)) in kept
    assert (("oat", "tea"), ("jam",)) not in kept


def test_long_antecedents_do_not_try_every_subset():
    baskets = 2 * [list(range(60))] + [[0, 1]]
    rules = bk.mine(baskets, min_count=2, kind="closed", max_consequent=1)
    assert set(oracle.rules_of(rules.non_redundant())) == by_brute_force(oracle.rules_of(rules))


def test_counts_on_public_data(shared):
    entries = json.loads((shared / "expected/counts.json").read_text())
    entries = [each for each in entries if "rules" in each]
    assert entries
    for entry in entries:
        rules = bk.mine(
            shared / "data" / entry["file"],
            min_count=entry["min_count"],
            min_confidence=entry["rules"]["min_confidence"],
            max_consequent=1,
        )
        assert len(rules.non_redundant()) == entry["rules"]["one_consequent_non_redundant"]
