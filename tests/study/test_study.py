"""The paper's experiment, against an independent count and against the oracle."""

import json
from statistics import median

import numpy as np
import pytest

from basketry import study
from basketry.study import experiment
from docs import method
from tests import oracle


@pytest.fixture(scope="module")
def replicated(shared):
    return study.run_paper(shared / "data")


def test_all_40_counts_of_table_1(shared, replicated):
    expected = json.loads((shared / "expected/table1.json").read_text())
    assert len(expected) == 4
    for sizes, (key, truth) in zip(replicated.summary["data"], expected.items(), strict=False):
        assert sizes["data"].lower().replace(" ", "_") == key
        assert (sizes["baskets"], sizes["items"]) == (truth["baskets"], truth["items"])
        for way, group in ("support", "group1"), ("top items", "group2"):
            rows = replicated.frame.filter(data=sizes["data"], thresholding=way)
            assert rows["item_threshold"][0] == truth["tenth_item_count"]
            assert rows["top_items"].to_list() == truth[group]["items"]
            assert rows["rules"].to_list() == truth[group]["rules"]
            assert rows["printed"].to_list() == truth[group]["printed_ratios"]


def test_the_bounds_are_the_papers_21_to_23(replicated):
    for steps in replicated.frame.filter(thresholding="top items").partition_by("data"):
        beta, rules = steps["beta"].to_numpy(), steps["rules"].to_numpy()
        assert (steps["upper_bound"] == 100 * beta**2 - 10 * beta).all()
        assert (steps["bound_given_first"] == rules[0] + 100 * beta**2 - 10 * beta - 90).all()
        assert (steps["bound_given_previous"][1:] == rules[:-1] + 200 * beta[1:] - 110).all()


def test_the_page_on_the_method_is_up_to_date(replicated):
    page = method.PAGE.read_text("utf-8")
    assert method.filled(page, replicated) == page


@pytest.mark.parametrize("options", [{}, {"max_size": 3, "min_count": 2, "min_lift": 1.1}])
def test_counts_and_quality_equal_the_oracle(options):
    held = np.random.default_rng(1).random((150, 9)) < np.geomspace(0.7, 0.08, 9)
    data, n = [np.flatnonzero(row).tolist() for row in held], len(held)
    third = sorted(held.sum(axis=0))[-3]
    steps = study.run(data, alpha=3, gamma=4, **options).to_polars()
    assert len(steps) == 8
    for row in steps.iter_rows(named=True):
        by_support = row["thresholding"] == "support"
        dial = (
            {"min_item_count": third / row["beta"]}
            if by_support
            else {"top_items": 3 * row["beta"]}
        )
        found = oracle.rules(data, ties="first_seen", **dial, **{"min_lift": 1} | options).values()
        assert row["rules"] == len(found) <= row["bound_given_previous"] <= row["upper_bound"]
        measures = {
            "confidence": lambda both, a, c: both / a,
            "lift": lambda both, a, c: both * n / (a * c),
            "symmetric_confidence": lambda both, a, c: min(both / a, both / c),
            "phi": lambda both, a, c: (both * n - a * c) / (a * c * (n - a) * (n - c)) ** 0.5,
        }
        for name, formula in measures.items():
            true = median(formula(*counts) for counts in found) if found else None
            assert row[name] == pytest.approx(true)


def test_a_first_step_with_no_rule_has_no_growth_and_still_draws(tmp_path):
    result = study.run([["a"], ["b"], ["a"], ["b"], ["c", "d"]], alpha=2, gamma=2)
    assert result.to_polars().select("rules", "growth").rows() == [(0, None), (2, None)] * 2
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in result.save_figures(tmp_path))


def test_rules_too_many_to_list_are_still_counted(monkeypatch):
    monkeypatch.setattr(experiment, "MOST_LISTED", 2)
    result = study.run([["a", "b", "c", "d"]], alpha=2, gamma=2)
    by_items = result.to_polars().filter(thresholding="top items")
    assert by_items.select("rules", "lift").rows() == [(2, 1.0), (12, None)]
    assert "left blank" in result.summary["hint"]
