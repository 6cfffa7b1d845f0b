"""Inputs at the far ends of shape and size."""

import numpy as np
import polars as pl
import pytest

import basketry as bk
from basketry.mining import top
from basketry.rules.splitter import Splitter
from basketry.runtime import memory
from tests import oracle

ALGORITHMS = ["eclat", "fpgrowth", "apriori"]
LARGE = 100_000


@pytest.fixture(scope="module")
def one_huge_basket():
    return bk.read([range(LARGE), [0, 1], [0]])


def test_a_huge_basket_under_an_item_dial(one_huge_basket):
    assert len(bk.mine(one_huge_basket, top_items=300)) == 300 * 299
    assert len(bk.mine(one_huge_basket)) == 32 * 31


def test_a_huge_basket_has_few_closed_sets(one_huge_basket):
    closed = bk.itemsets(one_huge_basket, min_count=1, kind="closed")
    assert oracle.itemsets_of(closed) == {(0,): 3, (0, 1): 2, tuple(range(LARGE)): 1}
    assert len(bk.itemsets(one_huge_basket, min_count=1, kind="maximal")) == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("max_size", [2, None])
def test_all_rules_of_a_huge_basket_are_refused(one_huge_basket, algorithm, max_size, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 1 << 30)
    with pytest.raises(bk.TooManyResults, match="top_items"):
        bk.mine(one_huge_basket, min_count=1, max_size=max_size, algorithm=algorithm)


def test_one_product_in_a_huge_basket(one_huge_basket):
    rules = bk.mine(one_huge_basket, min_count=1, max_size=2, consequent_in=[7])
    assert len(rules) == LARGE - 1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_million_distinct_items(algorithm):
    items = np.arange(1_000_000)
    baskets = bk.read(pl.DataFrame({"basket": items // 2, "item": items}))
    assert len(bk.mine(baskets, min_count=1, algorithm=algorithm)) == 1_000_000


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("n", [1, 70_000])
def test_all_baskets_alike(algorithm, n):
    rules = bk.mine([list("abcdefgh")] * n, min_support=1, algorithm=algorithm).to_polars()
    assert len(rules) == 3**8 - 2**9 + 1
    assert rules.select("count", "confidence", "lift", "phi").unique().rows() == [(n, 1, 1, None)]


@pytest.mark.parametrize("n_items", [20, 26, 40])
@pytest.mark.parametrize(
    "options", [{}, {"min_confidence": 0.5}, {"kind": "closed"}, {"algorithm": "apriori"}], ids=str
)
def test_too_many_rules_are_refused_before_any_is_made(n_items, options, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 100 << 20)
    monkeypatch.setattr(Splitter, "rows", lambda *_: pytest.fail("began to make the rules"))
    with pytest.raises(bk.TooManyResults, match="top_items"):
        bk.mine([range(n_items)] * 2 + [[-1]] * 98, min_count=2, **options)


def test_the_rules_of_a_huge_closed_set_are_refused():
    sets = bk.itemsets([range(40)] * 2, min_count=2, kind="closed")
    with pytest.raises(bk.TooManyResults, match=f"{2**40 - 2:,} rules"):
        sets.rules()
    assert len(sets.rules(max_consequent=1)) == 40


@pytest.mark.parametrize("by", ["lift", "leverage"])
def test_best_rules_are_refused_where_countless_rules_tie(by, monkeypatch):
    monkeypatch.setattr(top, "MOST_SETS", 1 << 18)
    baskets = [range(40)] * 2 + [[-1]] * 98
    with pytest.raises(bk.TooManyResults, match="max_size=3"):
        bk.top_rules(baskets, 10, by, min_count=2)
    assert len(bk.top_rules(baskets, 10, by, min_count=2, max_size=3)) == 10
