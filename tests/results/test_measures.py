import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import stats

import basketry as bk
from basketry.measures import hypergeometric, reference, registry

MEASURES = registry.RULE_MEASURES


def of_tables(name, tables, n):
    both, left, right = np.array(tables, np.int64).T.copy()
    return registry.evaluate([name], both, left, right, n)[0]


def every_table(n):
    margins = itertools.product(range(n + 1), repeat=2)
    return [(k, a, c) for a, c in margins for k in range(max(0, a + c - n), min(a, c) + 1)]


def tea_to_jam(baskets, name):
    rules = bk.mine(baskets, min_count=1).filter(antecedent_in="tea", consequent_in="jam")
    return rules.with_measures(name).to_polars()[name].item()


def test_measures_agree_with_arules_or_say_how_they_depart(shared):
    path = shared / "expected/groceries_measures.csv"
    arules = pl.read_csv(path, infer_schema_length=None, null_values="NA")
    rules = bk.mine(shared / "data/groceries.csv", min_count=arules["count"].min())
    sides = [pl.col(side).str.split("|").list.sort() for side in ("antecedent", "consequent")]
    ours = rules.with_measures(*MEASURES).to_polars()
    ours = arules.select(sides).join(ours, ["antecedent", "consequent"], maintain_order="left")
    assert len(ours) == len(arules) == 125
    for theirs in arules.drop("antecedent", "consequent"):
        name = re.sub("(?<=[a-z])(?=[A-Z])", "_", theirs.name).lower().removeprefix("table.")
        given = theirs.is_not_null()  # arules leaves 0 ln 0 undefined, where we take its limit.
        values = ours[name].filter(given), theirs.filter(given).cast(float)
        agrees = np.allclose(*values, rtol=1e-9, atol=1e-14)
        assert agrees != bool(name in MEASURES and MEASURES[name].departure), name


def test_departures_follow_the_published_definitions():
    # Of 20 baskets, 6 hold both sides, 2 only the antecedent, 3 only the consequent, 9 neither.
    agreeing, by_chance = Fraction(15, 20), Fraction(8 * 9 + 12 * 11, 400)
    expected = {
        "collective_strength": agreeing / by_chance * (1 - by_chance) / (1 - agreeing),
        "casual_support": agreeing,
        "casual_confidence": (Fraction(6, 8) + Fraction(9, 12)) / 2,
        "least_contradiction": Fraction(6 - 2, 9),
    }
    assert set(expected) == {name for name, each in MEASURES.items() if each.departure}
    for name, value in expected.items():
        assert of_tables(name, [(6, 8, 9)], 20)[0] == float(value)


@pytest.mark.parametrize("name", MEASURES)
def test_every_table_is_in_range_and_only_degenerate_ones_are_undefined(name):
    for n in 1, 2, 7, 12:
        ends = MEASURES[name].range.replace("∞", "inf").replace("N", str(n)).split(" to ")
        tables = every_table(n)
        for (k, a, c), value in zip(tables, of_tables(name, tables, n), strict=True):
            if math.isnan(value):
                assert 0 in (k, a - k, c - k, n - a - c + k)
            else:
                assert float(ends[0]) <= value <= float(ends[1]), (k, a, c, n)


def test_small_cases():
    odds = tea_to_jam(3 * [["tea", "jam"]] + 46 * [["oat"]], "odds_ratio")
    assert odds == math.inf
    assert tea_to_jam(3 * [["tea", "jam"]] + [["tea"], ["jam"]] + 3 * [["oat"]], "kappa") == 0.5
    assert tea_to_jam([["tea", "jam"], ["jam"]], "certainty") is None


@pytest.mark.parametrize("n", [1, 9, 40])
def test_fisher_and_its_quantile_are_exact(n):
    tables = every_table(n)
    p, lifts = (of_tables(name, tables, n) for name in ("fishers_exact_test", "hyper_lift"))
    for (k, a, c), ours, lift in zip(tables, p, lifts, strict=True):
        ways = [math.comb(c, j) * math.comb(n - c, a - j) for j in range(a + 1)]
        assert ours == pytest.approx(sum(ways[k:]) / sum(ways), rel=1e-11, abs=0)
        high = next(j for j in range(a + 1) if 100 * sum(ways[: j + 1]) >= 99 * sum(ways))
        assert lift == k / high if high else not math.isfinite(lift)


def test_a_tail_exactly_on_the_quantile():
    assert hypergeometric.quantile(0.99, np.array([1, 1]), np.array([1, 2]), 100).tolist() == [0, 1]


@pytest.mark.parametrize("n", [10**4, 10**6, 10**8])
def test_fisher_on_many_baskets(n):
    rng = np.random.default_rng(n)
    a, c = (n * 10 ** rng.uniform(-3, -0.05, (2, 20))).astype(np.int64)
    chance = stats.hypergeom(n, a, c)
    k = np.clip(chance.mean() + rng.uniform(-4, 9, 20) * chance.std(), 0, np.minimum(a, c))
    k = k.astype(np.int64)
    ours = np.exp(hypergeometric.log_at_least(k, a, c, n))
    assert ours == pytest.approx(chance.sf(k - 1), rel=1e-6, abs=0)
    high = hypergeometric.quantile(0.99, a, c, n)
    assert (chance.sf(high) <= 0.01).all()
    assert (chance.sf(high - 1) > 0.01).all()


def test_fisher_below_the_smallest_float():
    k = np.array([2000])
    expected = -math.log(math.comb(10**5, 2000))
    assert hypergeometric.log_at_least(k, k, k, 10**5)[0] == pytest.approx(expected, rel=1e-13)


BASKETS = 3 * [["tea", "jam", "oat"]] + 2 * [["tea", "jam"]] + 5 * [["tea"]] + [["oat"]]


@pytest.mark.parametrize("kind", ["all", "closed", "maximal", "generators"])
def test_itemset_measures(kind):
    counts = {"tea": 10, "jam": 5, "oat": 4}
    sets = bk.itemsets(BASKETS, min_count=1, kind=kind)
    rows = sets.select("items", "count", "all_confidence", "cross_support_ratio").rows()
    assert rows
    for items, count, all_confidence, ratio in rows:
        alone = [counts[item] for item in items]
        assert (all_confidence, ratio) == (count / max(alone), min(alone) / max(alone))


def test_itemset_measures_of_saved_sets(tmp_path):
    sets, path = bk.itemsets(BASKETS, min_count=1), tmp_path / "sets.parquet"
    sets.write(path)
    assert bk.load(path).select("all_confidence").equals(sets.select("all_confidence"))
    sets.filter(min_size=2).write(path)
    with pytest.raises(bk.BasketryError, match="before saving"):
        bk.load(path).with_measures("all_confidence")


def test_any_measure_sorts_best_first_and_filters():
    rules = bk.mine(BASKETS, min_count=1)
    for name, measure in MEASURES.items():
        values = rules.sort(name).select(name).to_series()
        assert values.is_sorted(descending=not measure.smaller_is_better, nulls_last=True), name
        middle = values.drop_nulls()[3]
        assert len(rules.filter(**{f"min_{name}": middle})) == (values >= middle).sum(), name


def test_a_misspelt_measure_gets_the_nearest():
    with pytest.raises(bk.BasketryError, match="Did you mean 'odds_ratio'"):
        bk.mine(BASKETS).with_measures("oddsRatio")


def test_the_docs_page_is_up_to_date():
    page = Path(__file__).parents[2] / "docs/measures.md"
    assert page.read_text(encoding="utf-8") == reference.page() + "\n"
