"""Loosen each way of choosing items step by step, and count and measure the rules.

At step beta, the paper's group 1 divides the count of the alpha-th item by beta and keeps the items
that reach it. Its group 2 keeps the top alpha * beta items.
"""

import os
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from basketry import bounds
from basketry.errors import BasketryError, TooManyResults, option
from basketry.mining.calls import call, mine
from basketry.mining.forecasts import forecast
from basketry.options.signatures import takes
from basketry.options.study import StudyOptions
from basketry.planning.source import Source
from basketry.results.summary import Summary, as_float
from basketry.study.result import BOUNDS, BY_SUPPORT, BY_TOP_ITEMS, QUALITY, Study

#: A median needs the rules listed, so past this many it is left blank.
MOST_LISTED = 20_000_000

_SCHEMA = {
    "data": pl.String,
    "thresholding": pl.String,
    **dict.fromkeys(("beta", "top_items", "item_threshold", "rules"), pl.Int64),
    **dict.fromkeys(("growth", *BOUNDS, *QUALITY), pl.Float64),
}


@takes(StudyOptions)
def run(data: Any, **options: Any) -> Study:
    """The experiment on one source of baskets, or on a dict of them by name.

    Takes the options of ``read``, and the fields of ``basketry.options.study.StudyOptions``.

    >>> steps = run([["tea", "jam"], ["tea", "jam", "oat"]], alpha=2, gamma=2)
    >>> steps.to_polars()["rules"].to_list()
    [2, 6, 2, 6]
    """
    if not isinstance(data, Mapping):
        data = {Path(data).name if isinstance(data, str | os.PathLike) else "baskets": data}
    if not data:
        raise BasketryError("The study needs at least one data set.")
    rows, sizes, inputs = [], [], []
    for name, source in data.items():
        with call(source, StudyOptions, options) as (baskets, checked):
            rows += [{"data": str(name), **row} for row in _steps(name, baskets, checked)]
        sizes.append({"data": str(name), "baskets": len(baskets), "items": baskets.n_items})
        inputs += baskets.sources
    summary = Summary(alpha=checked.alpha, gamma=checked.gamma, **checked.of_mining(), data=sizes)
    if len(sizes) == 1:
        summary |= {"baskets": len(baskets), "items": baskets.n_items}
    if any(row["rules"] > MOST_LISTED for row in rows):
        summary["hint"] = f"Quality is left blank where there are over {MOST_LISTED:,} rules."
    frame = pl.DataFrame(rows, _SCHEMA)
    return Study(noun="steps", frame=frame, summary=summary, inputs=tuple(inputs))


def _steps(name: str, baskets: Source, options: StudyOptions) -> Iterator[dict[str, Any]]:
    counts, alpha = np.sort(baskets.item_counts)[::-1], options.alpha
    if len(counts) < alpha:
        raise BasketryError(
            f"The study starts from the top {alpha:,} items, and {name!r} has {len(counts):,}. "
            f"Lower {option('alpha')}."
        )
    betas = range(1, options.gamma + 1)
    groups = {
        BY_SUPPORT: [int(np.count_nonzero(counts * beta >= counts[alpha - 1])) for beta in betas],
        BY_TOP_ITEMS: [min(alpha * beta, len(counts)) for beta in betas],
    }
    largest = max(items[-1] for items in groups.values())
    rules = [0, *_curve(name, baskets, largest, options)]
    quality = cache(partial(_quality, baskets, options))

    def upper(f: int, known: int) -> float | None:
        return as_float(bounds.refine(f, options.max_size, {known: rules[known]})[1])

    for thresholding, items in groups.items():
        for beta, f, before in zip(betas, items, [0, *items], strict=False):
            yield {
                "thresholding": thresholding,
                "beta": beta,
                "top_items": f,
                "item_threshold": int(counts[f - 1]),
                "rules": rules[f],
                "growth": rules[f] / rules[items[0]] if rules[items[0]] else None,
                **dict(zip(BOUNDS, (upper(f, g) for g in (0, items[0], before)), strict=True)),
                **(quality(f) if rules[f] <= MOST_LISTED else {}),
            }


def _curve(name: str, baskets: Source, f: int, options: StudyOptions) -> list[int]:
    rules = forecast(baskets, top_items=f, time_limit=None, **options.of_mining()).curve["rules"]
    if rules.has_nulls():
        raise TooManyResults(
            f"The top {f:,} items of {name!r} give too many rules to count. "
            f"Lower {option('gamma')} or {option('max_size')}."
        )
    return rules.to_list()


def _quality(baskets: Source, options: StudyOptions, f: int) -> dict[str, Any]:
    """Medians, as a few rules of rare items would decide a mean of lifts."""
    rules = mine(baskets, top_items=f, **options.of_mining())
    frame = rules.select("confidence", "lift", "phi", "count", "consequent_count")
    both_ways = pl.min_horizontal("confidence", pl.col("count") / pl.col("consequent_count"))
    medians = frame.with_columns(symmetric_confidence=both_ways).select(QUALITY).median()
    return dict(zip(QUALITY, medians.row(0), strict=True))
