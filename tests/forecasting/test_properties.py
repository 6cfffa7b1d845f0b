"""Curves, bounds and budgets against the brute-force oracle, on random data and options."""

import random

import pytest

import basketry as bk
from basketry.forecasting import budget, from_sets
from basketry.options.mining import RuleOptions
from basketry.planning.plan import plan
from tests import cases, oracle
from tests.forecasting.settings import small_baskets, true_curve, without_dial


@pytest.fixture(params=["as shipped", "tiny pieces"])
def seeds(request):
    if request.param == "as shipped":
        return range(200)
    request.getfixturevalue("tiny_pieces")
    return range(200, 400)


def test_the_curve_equals_the_count_at_every_f(seeds):
    for seed in seeds:
        data = small_baskets(seed)
        options = without_dial(seed, data)
        true = true_curve(data, options)
        forecast = bk.forecast(data, top_items=len(true), **options)
        assert forecast.curve["rules"].to_list() == true, (seed, options)
        assert forecast.lower <= forecast.exact == true[-1] <= forecast.upper, (seed, options)
        assert (forecast.curve["rules"] <= forecast.curve["upper_bound"]).all()
        assert forecast.curve["upper_bound"][-1] == forecast.summary["upper_bound"]
        order, counts = oracle.ranking(data, options.get("ties", "label"))
        assert forecast.curve["item_threshold"].to_list() == [counts[item] for item in order]


def test_a_forecast_takes_any_options_of_mine(seeds):
    for seed in seeds:
        data = cases.baskets(seed)
        options, baskets = cases.rule_options(seed, data), bk.read(data)
        real, forecast = len(oracle.rules(data, **options)), bk.forecast(baskets, **options)
        assert forecast.lower <= forecast.exact == real <= forecast.upper, (seed, options)
        assert forecast.upper <= forecast.summary["upper_bound"]
        assert len(bk.mine(baskets, **options)) == real
        uncounted = bk.forecast(baskets, exact=False, **options)
        assert (uncounted.lower, uncounted.upper) == (forecast.lower, forecast.upper)
        assert uncounted.exact is None


def test_rules_that_are_called_sure_exist(seeds):
    positive = 0
    for seed in seeds:
        data = small_baskets(seed)
        options = cases.rule_options(seed, data)
        options.setdefault("min_confidence", 0.5)
        lower = max(
            from_sets.lower_bounds(plan(bk.read(data), RuleOptions(**options)), 999), default=0
        )
        assert lower <= len(oracle.rules(data, **options)), (seed, options)
        positive += lower > 0
    assert positive > len(seeds) / 5


def test_earlier_runs_narrow_the_bounds_and_never_past_the_truth(seeds):
    narrowed = 0
    for seed in seeds:
        rng, data = random.Random(seed), small_baskets(seed)
        options, baskets = without_dial(seed, data), bk.read(data)
        if options.get("kind") in ("closed", "maximal"):
            del options["kind"]
        fixed = {"min_count": options.get("min_count", 1)}
        if "min_support" in options or fixed["min_count"] == "item":
            fixed = {"min_count": rng.randint(1, 4)}
        options.pop("min_support", None)
        readings = options | fixed, options | {"min_count": "item"}
        f, *others = (rng.randint(1, baskets.n_items) for _ in range(rng.randint(2, 4)))
        previous = [bk.mine(baskets, top_items=g, **rng.choice(readings)) for g in others]
        asked = {"top_items": f, **rng.choice(readings)}
        alone = bk.forecast(baskets, exact=False, **asked)
        told = bk.forecast(baskets, exact=False, previous=previous, **asked)
        real = len(oracle.rules(data, **asked))
        assert alone.lower <= told.lower <= real <= told.upper <= alone.upper, (seed, asked)
        narrowed += told.upper - told.lower < alone.upper - alone.lower
    assert narrowed > len(seeds) / 5


@pytest.mark.parametrize(
    ("call", "results", "kinds"),
    [
        (bk.mine, oracle.rules, cases.rule_options),
        (bk.itemsets, oracle.itemsets, cases.itemset_options),
    ],
    ids=["rules", "itemsets"],
)
def test_a_budget_picks_the_largest_f_that_fits(seeds, call, results, kinds, monkeypatch):
    for seed in seeds[::2]:
        rng, data = random.Random(seed), small_baskets(seed)
        monkeypatch.setattr(budget, "_MODEST", rng.choice([2, 10, 1000]))
        options, baskets = without_dial(seed, data, kinds), bk.read(data)
        true = true_curve(data, options, results)
        for most in {max(1, rng.choice(true) - less) for less in (0, 1, 0, 1)}:
            try:
                found = call(baskets, max_rules=most, **options)
            except bk.TooManyResults:
                assert true[0] > most, (seed, options, most)
                continue
            f = found.summary["top_items"]
            assert len(found) == true[f - 1] <= most, (seed, options, most)
            # Closed and maximal sets can get fewer as f rises, so a later f may fit again.
            later = true[f : f + 1 if options.get("kind") in ("closed", "maximal") else None]
            assert all(count > most for count in later), (seed, options, most)
            if call is bk.mine:
                forecast = bk.forecast(baskets, max_rules=most, **options)
                assert forecast.curve["rules"].to_list() == true[:f]
                for each in forecast, bk.forecast(baskets, max_rules=most, exact=False, **options):
                    assert each.lower <= len(found) <= each.upper <= most, (seed, options, most)
