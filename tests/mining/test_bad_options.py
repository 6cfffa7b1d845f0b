"""Each mistake gets one message that names its cause and the fix."""

import re

import numpy as np
import pytest

import basketry as bk

BASKETS = [["tea", "jam"], ["tea", "oat"], ["tea"]]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"top_items": 0}, "top_items must be a whole number of at least 1, not 0"),
        ({"top_items": 2.5}, "not 2.5"),
        ({"top_items": True}, "not True"),
        ({"top_items": "ten"}, "not 'ten'"),
        ({"top_items": float("nan")}, "not nan"),
        ({"top_items": float("inf")}, "not inf"),
        ({"min_support": 5}, "For a number of baskets, use min_count"),
        ({"min_support": -0.1}, "a number of 0 or more"),
        ({"min_support": "1/0"}, "a number of 0 or more"),
        ({"min_count": 0.01}, "use min_support=0.01"),
        ({"min_confidence": 80}, "a share from 0 to 1, not 80"),
        ({"min_lift": float("nan")}, "min_lift must be a number"),
        ({"top_items": 2, "max_rules": 9}, "top_items and max_rules each choose the items"),
        ({"min_count": 2, "min_support": 0.1}, "Give only one"),
        ({"min_count": "item"}, "such as with top_items=50"),
        ({"min_size": 3, "max_size": 2}, "Lower min_size or raise max_size"),
        ({"max_size": 1}, "A rule holds at least 2 items"),
        ({"algorithm": "fp"}, "'fpgrowth'"),
        ({"threads": 0}, "threads must be"),
        ({"containing": []}, "names no item"),
        ({"consequent_in": ["jamm"]}, "Did you mean 'jam'"),
        ({"top_itmes": 5}, "Did you mean 'top_items'"),
    ],
)
def test_bad_options(options, said):
    with pytest.raises(bk.BasketryError, match=re.escape(said)):
        bk.mine(BASKETS, **options)


def test_best_rules_by_lift_ask_for_a_count():
    with pytest.raises(bk.BasketryError, match="min_count=10"):
        bk.top_rules(BASKETS, 5, by="lift")


def test_options_on_rules_are_refused_for_itemsets():
    with pytest.raises(bk.BasketryError, match="min_lift"):
        bk.itemsets(BASKETS, min_lift=1)


def test_numpy_numbers_are_numbers():
    assert len(bk.mine(BASKETS, top_items=np.int64(3), min_confidence=np.float32(0.5))) == 2


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("top_items", 4),
        ("max_rules", 4),
        ("max_size", 4),
        ("max_antecedent", 4),
        ("max_consequent", 4),
        ("min_size", 0),
        ("min_count", 0),
        ("min_item_count", 0),
    ],
)
def test_numbers_past_any_machine_word(name, rules):
    assert len(bk.mine(BASKETS, **{name: 10**30})) == rules


def test_rules_from_itemsets_refuse_other_baskets():
    sets = bk.itemsets(BASKETS, min_count=1, kind="maximal")
    with pytest.raises(bk.BasketryError, match="not the baskets"):
        sets.rules([*BASKETS, ["tea"]])
