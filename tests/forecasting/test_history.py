"""Earlier runs: which ones are used, in which ways, and why the others are refused."""

import pytest

import basketry as bk

DATA = [list("abc"), list("abd"), list("ae"), list("bf"), list("cd"), list("a")]
OPTIONS = {"top_items": 5, "exact": False}


def test_the_papers_theorem_is_not_applied_where_it_fails():
    data = [["a"], ["b"], ["a", "b", "c"]]
    earlier = bk.mine(data, top_items=2, min_count="item")
    assert len(earlier) == 0
    assert bk.bounds.refine(3, 2, known={2: 0}) == (0, 4)
    forecast = bk.forecast(data, top_items=3, min_count="item", previous=[earlier])
    assert forecast.exact == forecast.upper == 6


def test_groceries_break_the_theorem_too(shared):
    baskets = bk.read(shared / "data/groceries.csv")
    options = {"min_count": "item", "min_lift": 1}
    earlier = bk.mine(baskets, top_items=153, **options)
    forecast = bk.forecast(baskets, top_items=154, previous=earlier, **options)
    assert bk.bounds.refine(154, 2, known={153: len(earlier)}) == (3956, 4262)
    assert (forecast.lower, forecast.exact) == (3956, 4438)
    assert forecast.upper >= 4438


def test_saved_runs_give_the_papers_refinement(shared, tmp_path):
    file = shared / "data/groceries.csv"
    for f in 10, 51:
        bk.mine(file, top_items=f, min_lift=1).sort("lift").write(tmp_path / f"{f}.parquet")
    options = {"top_items": 50, "min_lift": 1, "exact": False}
    one = bk.forecast(file, previous=tmp_path / "10.parquet", **options)
    both = bk.forecast(file, previous=sorted(tmp_path.iterdir()), **options)
    assert (one.lower, one.upper, both.lower, both.upper) == (82, 2442, 2082, 2182)


def test_the_same_baskets_in_another_order_are_the_same(tmp_path):
    bk.mine([basket[::-1] for basket in DATA[::-1]], top_items=5).write(tmp_path / "r.parquet")
    forecast = bk.forecast(DATA, previous=[tmp_path / "r.parquet"], **OPTIONS)
    assert forecast.lower == forecast.upper == len(bk.mine(DATA, top_items=5))


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("earlier", "reason"),
    [
        (lambda: bk.mine(DATA[1:], top_items=3), "other baskets"),
        (lambda: bk.mine([*DATA[:2], ["a", "f"], ["b", "e"], *DATA[4:]], top_items=3), "as many"),
        (lambda: bk.mine(DATA, top_items=3, min_lift=1), "min_lift=1.0, where this has no"),
        (lambda: bk.mine(DATA, top_items=3, min_confidence=0.5), "min_confidence"),
        (lambda: bk.mine(DATA, top_items=3, min_count=2), "min_count=2"),
        (lambda: bk.mine(DATA, top_items=3, max_size=3), "max_size=3"),
        (lambda: bk.mine(DATA, top_items=3, containing="a"), "containing"),
        (lambda: bk.mine(DATA, top_items=3, ties="first_seen"), "ties"),
        (lambda: bk.mine(DATA, top_items=3).head(1), "cut to 1 of its 6"),
        (lambda: bk.mine(DATA, top_items=3).measured_on(DATA[:3]), "measured again"),
        (lambda: bk.top_rules(DATA, 2, top_items=3), "best 2"),
        (lambda: bk.itemsets(DATA, top_items=3), "not Rules"),
    ],
)
def test_a_run_that_is_not_comparable_is_refused_with_the_reason(earlier, reason, saved, tmp_path):
    result = earlier()
    if saved:
        result.write(result := tmp_path / "earlier.parquet")
    with pytest.raises(bk.BasketryError, match=reason):
        bk.forecast(DATA, previous=[result], **OPTIONS)


def test_another_row_order_is_refused_where_it_settles_ties():
    earlier = bk.mine(DATA[::-1], top_items=3, ties="first_seen")
    with pytest.raises(bk.BasketryError, match="another order"):
        bk.forecast(DATA, previous=[earlier], ties="first_seen", **OPTIONS)
