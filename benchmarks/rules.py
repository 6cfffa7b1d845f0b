"""What is done with a million rules, one recommendation, and an mlxtend script through compat."""

import time
from functools import partial

import numpy as np
import pandas as pd
from mlxtend import frequent_patterns, preprocessing

import basketry as bk
from basketry import compat
from basketry.measures.registry import RULE_MEASURES
from benchmarks.timing import beside, best, within

#: Each gives about a million rules: pairs, long sparse rules and long dense rules.
MILLIONS = {
    "Online Retail": ("online_retail.csv.gz", {"top_items": 1000}),
    "Retail": ("retail.dat", {"min_count": 10, "min_confidence": 0.5}),
    "chess": ("fimi/chess.dat", {"min_count": 2380, "min_confidence": 0.9}),
}
#: The min_support and min_threshold of the script.
SCRIPTS = {"Online Retail": (0.01, 0.5), "chess": (0.75, 0.9)}


def measure(data):
    baskets = {name: bk.read(data / file) for name, (file, _) in MILLIONS.items()}
    rules = {name: bk.mine(baskets[name], **options) for name, (_, options) in MILLIONS.items()}
    rows = [_slowest(rules, case, job) for case, job in _jobs().items()]
    rows.append(_slowest_measure(rules))
    rows += _recommending(baskets["Online Retail"])
    return rows + [_script(name, baskets[name], *limits) for name, limits in SCRIPTS.items()]


def _jobs():
    return {
        "sort by lift": lambda rules: rules.sort("lift"),
        "filter on two measures": lambda rules: rules.filter(min_lift=1, min_kappa=0.01),
        "to_polars": lambda rules: rules.to_polars(),
        "to_pandas": lambda rules: rules.to_pandas(),
        "non_redundant": lambda rules: rules.non_redundant(),
        "significant, by basket size": lambda rules: rules.significant(),
        "significant, by Fisher's test": lambda rules: rules.significant(test="fisher"),
        "with_intervals": lambda rules: rules.with_intervals(),
        "measured_on": lambda rules: rules.measured_on(rules.baskets),
        "index for recommend": lambda rules: rules.head(len(rules)).recommender(),
        "recommend_all, once indexed": lambda rules: rules.recommend_all(rules.baskets),
    }


def _slowest(results, case, job):
    times = best(*(partial(job, rules) for rules in results.values()), runs=2)
    seconds, name = max(zip(times, results, strict=True))
    note = f"slowest of three data sets: {name}, {len(results[name]):,} rules"
    return within(f"a million rules: {case}", seconds, 2) | {"note": note}


def _slowest_measure(results):
    rules = results["chess"]
    times = best(*(partial(rules.select, name) for name in RULE_MEASURES), runs=1)
    _, name = max(zip(times, RULE_MEASURES, strict=True))
    return _slowest(results, f"the slowest measure ({name})", lambda each: each.with_measures(name))


def _as_lists(baskets):
    labels = np.array(baskets.labels.to_list(), object)[baskets.items]
    return [basket.tolist() for basket in np.split(labels, baskets.offsets[1:-1])]


def _recommending(baskets):
    rules = bk.mine(baskets, top_items=320)
    asked = _as_lists(baskets)[::20]
    rules.recommend(asked[0])
    times = []
    for basket in asked:
        start = time.perf_counter()
        rules.recommend(basket)
        times.append(time.perf_counter() - start)
    note = {"note": f"{len(asked):,} baskets of Online Retail"}
    return [
        within(f"one recommendation from {len(rules):,} rules, {name}", float(seconds), 0.001)
        | note
        for name, seconds in (
            ("median", np.median(times)),
            ("99th percentile", np.quantile(times, 0.99)),
        )
    ]


def _script(name, baskets, min_support, min_threshold):
    transactions, found = _as_lists(baskets), []

    def script(encoding, mining):
        encoder = encoding.TransactionEncoder()
        frame = pd.DataFrame(
            encoder.fit(transactions).transform(transactions), columns=encoder.columns_
        )
        sets = mining.fpgrowth(frame, min_support=min_support, use_colnames=True)
        found.append(len(mining.association_rules(sets, min_threshold=min_threshold)))

    ours, theirs = best(
        partial(script, compat, compat), partial(script, preprocessing, frequent_patterns), runs=2
    )
    case = f"an mlxtend script through compat: {name}, support {min_support:.0%}"
    note = f"encoder, fpgrowth and association_rules; {found[-2]:,} rules, mlxtend {found[-1]:,}"
    return beside(case, ours, "mlxtend", theirs, times=20) | {"note": note}
