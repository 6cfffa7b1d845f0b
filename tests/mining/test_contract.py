"""Every miner against the brute-force oracle, on every option."""

import random

import pytest
from polars.testing import assert_frame_equal

import basketry as bk
from basketry.miners import index, workspace
from basketry.runtime import pieces
from tests import cases, oracle

ALGORITHMS = ["eclat", "fpgrowth", "apriori"]


@pytest.fixture(params=["as shipped", "cramped"])
def seeds(request, monkeypatch):
    """Cramped, small inputs take the paths of large ones: bits for all, full buffers, regrowth."""
    if request.param == "as shipped":
        return range(300)
    monkeypatch.setattr(index, "DENSE_LEAST", 1)
    monkeypatch.setattr(workspace, "FIRST_ROOM", 1)
    monkeypatch.setattr(pieces, "BUFFER_ROWS", 5)
    monkeypatch.setattr(pieces, "UNCHECKED_ROWS", 9)
    return range(300, 600)


def test_itemsets_equal_the_oracle_in_one_order(seeds):
    for seed in seeds:
        data = cases.baskets(seed)
        options, baskets = cases.itemset_options(seed, data), bk.read(data)
        first, *others = (bk.itemsets(baskets, algorithm=a, **options) for a in ALGORITHMS)
        assert oracle.itemsets_of(first) == oracle.itemsets(data, **options), (seed, options)
        for other in others:
            assert_frame_equal(other.to_polars(), first.to_polars())


def test_rules_equal_the_oracle_in_one_order(seeds):
    for seed in seeds:
        data = cases.baskets(seed)
        options, baskets = cases.rule_options(seed, data), bk.read(data)
        first, *others = (bk.mine(baskets, algorithm=a, **options) for a in ALGORITHMS)
        assert oracle.rules_of(first) == oracle.rules(data, **options), (seed, options)
        assert len(first) <= first.summary["upper_bound"]
        for other in others:
            assert_frame_equal(other.to_polars(), first.to_polars())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_top_rules_equal_the_oracle(algorithm):
    for seed in range(ALGORITHMS.index(algorithm), 240, 3):
        rng, data = random.Random(seed), cases.baskets(seed)
        k, by = (
            rng.choice([1, 3, 10, 200]),
            rng.choice(["support", "leverage", "lift", "confidence"]),
        )
        options = cases.rule_options(seed, data)
        if "min_support" not in options and (by in ("lift", "confidence") or rng.random() < 0.5):
            options.setdefault("min_count", 1)
        elif by in ("support", "leverage"):
            options = {
                name: v for name, v in options.items() if name[4:] not in ("count", "support")
            }
        found = oracle.rules_of(bk.top_rules(data, k, by, algorithm=algorithm, **options))
        assert list(found) == oracle.best_rules(data, k, by, **options), (seed, k, by, options)


def test_rules_from_itemsets_of_any_kind_equal_the_oracle():
    for seed in range(200):
        data = cases.baskets(seed)
        of_sets = {"max_size": 6} | cases.itemset_options(seed, data)
        of_rules = {
            name: value
            for name, value in cases.rule_options(seed, data).items()
            if name in ("min_confidence", "min_lift", "max_antecedent", "max_consequent")
        }
        found = oracle.rules_of(bk.itemsets(data, **of_sets).rules(**of_rules))
        assert found == oracle.rules(data, **of_sets, **of_rules), (seed, of_sets, of_rules)


@pytest.mark.parametrize("kind", ["all", "closed", "maximal", "generators"])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_many_rare_items_beside_a_few_common_ones(kind, algorithm):
    """Long tails take other paths than dense data: no bit rows, and counting by reading."""
    rng = random.Random(7)
    data = [
        [int(400 ** rng.random()) for _ in range(rng.randint(0, 6))] + [1000 + rng.randrange(900)]
        for _ in range(2500)
    ]
    counts = oracle.subset_counts(data, {item for basket in data for item in basket})
    frequent = {items: count for items, count in counts.items() if items and count >= 2}
    subsets = [(items - {item}, items) for items in frequent for item in items]
    dropped = {
        "all": set(),
        "closed": {small for small, large in subsets if counts[small] == counts[large]},
        "maximal": {small for small, _ in subsets},
        "generators": {large for small, large in subsets if counts[small] == counts[large]},
    }[kind]
    found = oracle.itemsets_of(bk.itemsets(data, min_count=2, kind=kind, algorithm=algorithm))
    assert found == {tuple(sorted(s)): count for s, count in frequent.items() if s not in dropped}
