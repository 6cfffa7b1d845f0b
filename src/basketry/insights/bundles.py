"""``bundles``: packages of items that sell together, no two of which share an item."""

import math
from typing import Any

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.errors import BasketryError, option
from basketry.insights.common import about, as_table, at_level, charges, in_words, labelled
from basketry.insights.links import PAIR, as_sets, both_ways, find_links, strongest
from basketry.insights.totals import counts_of, revenue_of
from basketry.measures.basket_size import weakest_links
from basketry.measures.size_model import SizeModel
from basketry.mining.calls import call
from basketry.options.insights import BundleOptions
from basketry.options.signatures import takes
from basketry.results.table import Table
from basketry.runtime.arrays import Codes
from basketry.wording import amount

#: The sets of each size that are grown further, and the links of each item that they grow along.
_BEAM, _PARTNERS = 600, 8
#: The most sets of each size that are tested, which is the slow step.
_TESTED = 3000
_MEASURES = "count", "expected", "excess"


@takes(BundleOptions)
def bundles(baskets: Any, n: int = 10, size: int = 3, **options: Any) -> Table:
    """The best packages of ``size`` items that share no item, with their baskets and revenue.

    A package hangs together by links that pass the shortlist's test, and each of its items is with
    all the others more often than chance gives. Revenue is historical: what the items brought in,
    net of returns, in the baskets that held them all. Options are the fields of ``BundleOptions``.

    >>> bundles([["tea", "jam", "bun"]] * 20 + [["oats"]] * 80).to_polars()["items"].to_list()
    [['bun', 'jam', 'tea']]
    """
    with call(baskets, BundleOptions, {"n": n, "size": size, **options}) as (source, checked):
        baskets = at_level(source, checked)
        priced = baskets.revenue() is not None
        if checked.by == "revenue" and not priced:
            raise BasketryError(
                f"{option('by', 'revenue')} needs prices. Name their column with "
                f"{option('price')} when reading."
            )
        chosen = _chosen(SizeModel.fit(baskets), checked)
        if priced:
            chosen = chosen.with_columns(revenue=revenue_of(baskets, _sets(chosen)))
    table = _described(baskets, chosen)
    return as_table(
        "bundles",
        table,
        baskets,
        size=checked.size,
        by=checked.by,
        revenue=round(math.fsum(chosen["revenue"]), 6) if priced else None,
        hint=_hint(len(chosen), checked) or charges(table),
    )


def _chosen(model: SizeModel, options: BundleOptions) -> pl.DataFrame:
    """Take the best, then the best of what shares no item with it, and so on."""
    baskets = model.baskets
    links = seeds = find_links(model, options.min_count, float(options.alpha))
    if options.by == "revenue":
        links = seeds = links.with_columns(revenue=revenue_of(baskets, as_sets(links, *PAIR)))
    used = np.zeros(baskets.n_items, np.bool_)
    rounds: list[pl.DataFrame] = []
    while not rounds or (len(seeds) and used.sum() < options.n * options.size):
        best, rows = strongest(seeds, _BEAM, options.by), []
        grown = _grown(model, best, links, options)
        for row, codes in enumerate(_sets(grown)):
            if not used[codes].any():
                used[codes] = True
                rows.append(row)
        rounds.append(grown[rows])
        free = ~pl.any_horizontal(pl.lit(pl.Series(used)).gather(end) for end in PAIR)
        links, seeds = links.filter(free), seeds.filter(free).join(best, PAIR, "anti")
    return _ranked(pl.concat(rounds), options.by).head(min(options.n, baskets.n_items))


def _grown(
    model: SizeModel, seeds: pl.DataFrame, links: pl.DataFrame, options: BundleOptions
) -> pl.DataFrame:
    """Sets of the full size, best first, grown from these pairs one linked item at a time."""
    partners = both_ways(links).sort(options.by, "b", descending=[True, False])
    partners = partners.group_by("a").head(_PARTNERS).select(PAIR)
    measures = dict.fromkeys([*_MEASURES, options.by])
    grown = seeds.select(pl.concat_list(PAIR).list.to_array(2).alias("items"), *measures)
    for size in range(3, options.size + 1):
        sets = _sets(grown.head(_BEAM))
        members = pl.DataFrame({"set": np.arange(sets.size) // (size - 1), "a": sets.ravel()})
        added = members.join(partners, on="a").select("set", "b").unique()
        wider = np.sort(np.column_stack([sets[added["set"]], added["b"]]), axis=1)
        distinct = pl.DataFrame({"items": wider[np.diff(wider, axis=1).all(axis=1)]}).unique()
        grown = _ranked(_measured(model, distinct, options), options.by)
    return grown


def _measured(model: SizeModel, sets: pl.DataFrame, options: BundleOptions) -> pl.DataFrame:
    """The sets in which every item goes with the rest."""
    sets = sets.with_columns(count=counts_of(model.baskets, _sets(sets)))
    sets = sets.filter(pl.col("count") >= options.min_count)
    if options.by == "revenue":
        sets = sets.with_columns(revenue=revenue_of(model.baskets, _sets(sets)))
    sets = _ranked(sets, "count" if options.by == "excess" else options.by).head(_TESTED)
    expected, log_p = weakest_links(model, _sets(sets), sets["count"])
    sets = sets.with_columns(expected=expected, excess=sets["count"] - expected)
    return sets.filter(log_p <= np.log(float(options.alpha)))


def _sets(frame: pl.DataFrame) -> Codes:
    return np.array(frame["items"].to_numpy(), np.uint32, order="C")


def _ranked(sets: pl.DataFrame, by: str) -> pl.DataFrame:
    return sets.sort(by, pl.col("items").arr.to_list(), descending=[True, False])


def _described(baskets: Baskets, chosen: pl.DataFrame) -> pl.DataFrame:
    frame = chosen.with_columns(
        labelled(baskets, chosen["items"].arr.to_list()),
        support=chosen["count"].to_numpy() / len(baskets),
    )
    sentences = [
        f"{in_words(row['items'])} were bought together in {amount(row['count'], 'baskets')}, "
        f"where chance gives at most {about(row['expected'])}."
        + (f" Historical revenue: {row['revenue']:,.2f}." if "revenue" in row else "")
        for row in frame.iter_rows(named=True)
    ]
    columns = "items", "count", "support", "expected", "excess", *{"revenue"} & {*frame.columns}
    return frame.select(pl.Series("sentence", sentences, pl.String), *columns)


def _hint(found: int, options: BundleOptions) -> str | None:
    if found == options.n:
        return None
    count = f"only {amount(found, 'bundles')}" if found else "no bundle"
    advice = f" For more, try {option('size', options.size - 1)}." if options.size > 2 else ""
    return (
        f"Found {count} of {options.size} items beyond what chance and basket size explain.{advice}"
    )
