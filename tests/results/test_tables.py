"""Filtering, sorting, converting and showing, on mined results and on plain tables alike."""

import copy
import json
import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import basketry as bk
from basketry.results import ordering
from basketry.results.table import Table

SHOP = 4 * [["tea", "jam"]] + [["tea"], ["oat"], ["oat", "tea", "rye"], ["jam", "rye", "tea"]]


def as_table(result):
    return Table(noun="findings", summary=result.summary, frame=result.to_polars())


@pytest.fixture(params=[lambda rules: rules, as_table], ids=["mined", "table"])
def rules(request):
    return request.param(bk.mine(SHOP, min_count=1))


def rows(result):
    return result.to_polars().to_dicts()


@pytest.mark.parametrize(
    ("limits", "passes"),
    [
        ({"min_confidence": "5/7"}, lambda r: 7 * r["count"] >= 5 * r["antecedent_count"]),
        ({"max_support": "25%"}, lambda r: r["count"] <= 2),
        ({"min_leverage": -0.01, "max_lift": None}, lambda r: r["leverage"] >= -0.01),
        ({"min_conviction": math.inf}, lambda r: r["confidence"] == 1),
        (
            {"containing": ["oat", "jam"]},
            lambda r: {"oat", "jam"} & {*r["antecedent"], *r["consequent"]},
        ),
        ({"antecedent_in": {"tea", "rye"}}, lambda r: set(r["antecedent"]) <= {"tea", "rye"}),
        ({"consequent_in": "tea"}, lambda r: r["consequent"] == ["tea"]),
        ({"max_consequent": 1, "min_size": 3}, lambda r: len(r["antecedent"]) == 2),
    ],
)
def test_filter_by_keyword(rules, limits, passes):
    expected = [row for row in rows(rules) if passes(row)]
    assert 0 < len(expected) < len(rules)
    assert rows(rules.filter(**limits)) == expected


def test_filter_by_expression_or_mask(rules):
    expected = [row for row in rows(rules) if row["lift"] > 1.5]
    for mask in pl.col("lift") > 1.5, rules.to_polars()["lift"] > 1.5, rules.to_pandas().lift > 1.5:
        assert rows(rules.filter(mask)) == expected


def test_an_undefined_value_meets_no_limit_and_sorts_last():
    rules = bk.mine([["bag", "tea", "jam"], ["bag", "tea"], ["bag"]], top_items=3)
    assert len(rules.filter(min_phi=-1)) == len(rules.filter(pl.col("phi") > -1)) == 2
    for descending in True, False:
        assert rules.sort("phi", descending=descending).to_polars()["phi"].to_list()[2:] == 4 * [
            None
        ]
    assert rules.to_pandas()["phi"].isna().sum() == 4


@pytest.mark.parametrize("by", [["leverage"], ["count", "confidence"]])
def test_sort_is_best_first_then_by_label_and_top_is_its_head(case, by):
    _, rules = case
    expected = sorted(
        rows(rules), key=lambda r: ([-r[name] for name in by], r["antecedent"], r["consequent"])
    )
    for result in rules, as_table(rules):
        assert rows(result.sort(by)) == expected
        assert rows(result.top(7, by)) == expected[:7]


@given(st.lists(st.tuples(*3 * [st.integers(0, 2**64 - 1) | st.integers(0, 2)]), max_size=40))
def test_order_is_a_stable_sort_of_any_keys(keys):
    columns = list(np.array(keys, np.uint64).reshape(-1, 3).T)
    assert ordering.order(columns).tolist() == sorted(range(len(keys)), key=keys.__getitem__)


def test_the_summary_tells_a_narrowed_result_from_a_complete_one():
    rules = bk.mine(SHOP, min_count=1)
    assert rules.sort("lift").filter(min_count=1).head(99).summary == rules.summary
    assert "narrowed" not in rules.summary
    summary = rules.filter(min_lift=1).non_redundant().top(5, "lift").head(2).summary
    assert (summary.narrowed, summary.kept) == (["filter", "non_redundant", "top", "head"], 2)
    assert rules.take([0] * len(rules)).summary.narrowed == ["take"]
    assert json.loads(json.dumps(summary)) == summary


def test_pandas_gets_the_same_values_in_lists_of_its_own(rules):
    frame = rules.to_pandas()
    expected = pd.DataFrame(rows(rules))
    pd.testing.assert_frame_equal(frame, expected)
    frame.loc[0, "count"] = -1
    frame["antecedent"][0].append("new")
    pd.testing.assert_frame_equal(rules.to_pandas(), expected)


def test_an_empty_result_keeps_its_columns_and_says_what_to_change(rules):
    for nothing in rules.filter(min_lift=99), bk.mine([["tea"], ["jam"], ["oat"]], min_support=0.5):
        assert nothing.sort("lift").to_polars().schema == rules.to_polars().schema
        assert list(nothing.to_pandas()) == rules.columns
        assert nothing.summary.hint in repr(nothing)


def test_results_can_be_copied_and_pickled():
    rules = bk.mine(SHOP).with_measures("kappa")
    suggested = rules.recommend("tea")
    for again in pickle.loads(pickle.dumps(rules)), copy.deepcopy(rules):
        assert (rows(again), again.summary) == (rows(rules), rules.summary)
        assert again.recommend("tea").equals(suggested)


def test_repr_fits_the_terminal_and_says_what_is_left_out(rules, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = repr(rules).splitlines()
    assert lines[0].startswith(f"{len(rules)} {rules.noun} from 8 baskets")
    assert max(map(len, lines[1:-1])) <= 80
    assert lines[-2] == f"... and {len(rules) - 10} more"
    assert lines[-1].startswith("Other columns: antecedent_count")


def test_labels_stay_text_in_terminals_and_notebooks():
    rules = bk.mine([["<script>", "a\x1b[2J\nb"]])
    assert "\x1b" not in repr(rules)
    assert "<script>" not in rules._repr_html_()
    assert "&lt;script&gt;" in rules._repr_html_()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda r: r.filter(min_lfit=1), "Did you mean 'min_lift'"),
        (lambda r: r.filter(min_confidence=50), "share from 0 to 1"),
        (lambda r: r.filter(min_lift="high"), "must be a number"),
        (lambda r: r.filter(containing="teas"), "Did you mean 'tea'"),
        (lambda r: r.filter("lift > 1"), "Polars expression"),
        (lambda r: r.filter(pl.col("lfit") > 1), "Did you mean 'lift'"),
        (lambda r: r.sort("best"), "no column or measure"),
        (lambda r: r.sort([]), "name of a column"),
        (lambda r: r.head(-1), "whole number"),
        (lambda r: r.take([99]), "positions below"),
    ],
)
def test_mistakes_are_named(rules, mistake, message):
    with pytest.raises(bk.BasketryError, match=message):
        mistake(rules)
