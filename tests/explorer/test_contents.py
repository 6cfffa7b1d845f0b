"""What Python puts in the page. No browser is needed."""

import base64
import json
import re
import zlib

import numpy as np
import pytest

import basketry as bk
from basketry.cli.program import run
from basketry.explorer import render
from tests import oracle


def contents(page):
    def block(name):
        return re.search(f'id="{name}">(.*?)</script>', page)[1]

    numbers = np.frombuffer(zlib.decompress(base64.b64decode(block("numbers"))))
    return json.loads(
        block("contents"),
        object_hook=lambda it: numbers[slice(*it["packed"])].tolist() if "packed" in it else it,
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ties": "first_seen"},
        {"max_size": 3, "min_count": "item"},
        {"max_size": 3, "min_confidence": 0.5, "max_consequent": 1},
        {"containing": [9]},
        {"antecedent_in": [2, 11], "min_count": 2},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_the_curve_is_the_oracles_at_every_f(options, seed):
    rng = np.random.default_rng(seed)
    baskets = [
        np.flatnonzero(rng.random(12) < np.linspace(0.9, 0.2, 12)).tolist() for _ in range(30)
    ]
    curve = contents(render(bk.mine(baskets, top_items=10, **options)))["curve"]
    every_f = range(1, 11)
    assert curve["results"] == [len(oracle.rules(baskets, top_items=f, **options)) for f in every_f]
    mined = [bk.mine(baskets, top_items=f, **options).summary for f in every_f]
    assert curve["bounds"] == [summary.upper_bound for summary in mined]


@pytest.mark.parametrize("command", ["mine", "shortlist"])
def test_the_page_holds_no_id_and_no_path(command, tmp_path):
    pairs = [("tea", "jam"), ("oats", "milk"), ("gin", "tonic")]
    lines = [
        f"INV-77{order:03},CUST-88{order % 9},{item},{1 if order % 10 else -1}"
        for order in range(200)
        for item in pairs[order % 3]
    ]
    source, target = tmp_path / "orders.csv", tmp_path / "report.html"
    source.write_text("\n".join(["order_id,customer_id,product,quantity", *lines]))
    assert run([command, str(source), "-o", str(target)]) == 0
    page = target.read_text()
    assert contents(page)["findings"]
    assert not re.search(f"INV-77|CUST-88|{re.escape(tmp_path.name)}", page)


def test_a_result_that_names_baskets_is_refused(sample):
    with pytest.raises(bk.BasketryError, match="holds no ids"):
        render(bk.mine(sample, top_items=10).recommend_all(sample))


def test_rules_that_cannot_be_tested_are_not_called_chance(sample):
    page = render(bk.mine(sample, top_items=50, min_size=4, min_count=10))
    assert "not tested against chance" in page
    assert contents(page)["findings"]


def test_the_same_rules_give_the_same_page_in_any_order(sample):
    rules = bk.mine(sample, top_items=30)
    assert render(rules) == render(rules.sort("lift"))
