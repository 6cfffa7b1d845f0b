"""Rules from a frame of itemsets and their supports."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from basketry.compat.conventions import BadValue, refuse_null_values
from basketry.compat.splitting import as_counts, split
from basketry.errors import require
from basketry.measures import registry
from basketry.rules.splitting import Filters
from basketry.runtime.arrays import Counts, Floats

if TYPE_CHECKING:
    import pandas as pd

METRICS = [
    "antecedent support",
    "consequent support",
    "support",
    "confidence",
    "lift",
    "representativity",
    "leverage",
    "conviction",
    "zhangs_metric",
    "jaccard",
    "certainty",
    "kulczynski",
]
_OUR_NAMES = {"antecedent support": "coverage", "consequent support": "rhs_support"}
#: What mlxtend gives where a measure is 0/0.
_UNDEFINED = {"conviction": math.inf, "zhangs_metric": 0.0, "certainty": 0.0}


def association_rules(
    df: "pd.DataFrame",
    num_itemsets: int | None = 1,
    df_orig: "pd.DataFrame | None" = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = METRICS,
) -> "pd.DataFrame":
    """The rules whose ``metric`` is at least ``min_threshold``, with mlxtend's columns.

    ``num_itemsets`` and ``df_orig`` serve only ``null_values``, which is refused.
    """
    refuse_null_values(null_values)
    metric = "support" if support_only else metric
    _check(df, [metric, *return_metrics])
    counts, n = as_counts(df["support"].to_numpy(np.float64))
    keep = (counts / n >= min_threshold) | (metric != "support")
    limit = {f"min_{metric}": float(min_threshold)}
    pruning = {name: value for name, value in limit.items() if name in Filters._fields}
    rules, sides, as_sets = split(df["itemsets"], counts, keep, n, pruning, support_only)

    def measured(names: Sequence[str]) -> dict[str, Floats]:
        return _metrics(names, rules.baskets, sides[rules.antecedent], sides[rules.consequent], n)

    if not pruning:
        rules = rules.take(measured([metric])[metric] >= min_threshold)
    columns: dict[str, Any] = {
        "antecedents": as_sets[rules.antecedent],
        "consequents": as_sets[rules.consequent],
    }
    if support_only:
        columns |= dict.fromkeys(return_metrics, math.nan)
    columns |= measured(["support"] if support_only else return_metrics)
    return require("pandas", "pandas").DataFrame(columns, copy=False)


def _check(df: "pd.DataFrame", metrics: Sequence[str]) -> None:
    if not {"support", "itemsets"} <= set(getattr(df, "columns", ())):
        raise BadValue("Give a frame with the columns 'support' and 'itemsets', as apriori does.")
    if not len(df):
        raise BadValue("The frame of itemsets is empty. Mine them with a lower min_support.")
    if not df["support"].between(0, 1).all():
        raise BadValue("Each support must be a share from 0 to 1.")
    if str in set(map(type, df["itemsets"].tolist())):
        raise BadValue(
            "Each itemset must be a set of items, and some are text, as from a CSV file."
        )
    for name in metrics:
        if name not in METRICS:
            raise BadValue(f"There is no metric {name!r}. The metrics are {', '.join(METRICS)}.")


def _metrics(
    names: Sequence[str], both: Counts, left: Counts, right: Counts, n: int
) -> dict[str, Floats]:
    computed = [name for name in names if name != "representativity"]
    ours = [_OUR_NAMES.get(name, name) for name in computed]
    found = dict(zip(computed, registry.evaluate(ours, both, left, right, n), strict=True))
    for name in found.keys() & _UNDEFINED:
        found[name][np.isnan(found[name])] = _UNDEFINED[name]
    return {name: found[name] if name in found else np.ones(len(both)) for name in names}
