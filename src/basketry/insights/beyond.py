"""Pairs that go together more than their two categories do.

If fruit and cream go together, then so does each fruit with each cream, and no one pair is news.
A pair's expected count is raised by how far all pairs across its two categories beat chance.
"""

import numpy as np
import polars as pl
from scipy import sparse

from basketry.insights.links import PAIR, as_sets
from basketry.measures.size_model import SizeModel
from basketry.measures.tails import beyond_odds, log_odds, two_by_two
from basketry.runtime.arrays import Codes, Counts, Floats


def retested(model: SizeModel, pairs: pl.DataFrame, categories: pl.Series) -> pl.DataFrame:
    """The pairs, tested against their categories. One with no category keeps its test."""
    baskets, sets = model.baskets, as_sets(pairs, *PAIR)
    category = categories.rank("dense").fill_null(0).to_numpy().astype(np.int64)
    ratio = np.where(category[sets].all(axis=1), _category_ratios(model, category, sets), 1)
    a, b = baskets.item_counts[sets.T]
    count, expected = pairs["count"].to_numpy(), pairs["expected"].to_numpy()
    expected = np.minimum(expected * np.maximum(ratio, 1), count)
    seen, predicted = (two_by_two(both, a, b, len(baskets)) for both in (count, expected))
    _, log_p = beyond_odds(seen, log_odds(predicted))
    return pairs.with_columns(expected=expected, excess=count - expected, log_p=log_p)


def _category_ratios(model: SizeModel, category: Counts, sets: Codes) -> Floats:
    """For each pair: observed over expected, summed over all pairs of the same two categories."""
    baskets, n = model.baskets, model.baskets.n_items
    if not len(sets):
        return np.empty(0)
    used = np.isin(category, category[sets])
    members = sparse.csr_array((used * 1.0, category, np.arange(n + 1)))
    held = sparse.csr_array((np.ones(len(baskets.items)), baskets.items, baskets.offsets)) @ members
    (left, right), same = category[sets.T], np.equal(*category[sets.T])
    # Within one category, the products also pair each item with itself.
    observed = (held.T @ held).tocsr()[left, right] - same * held.sum(axis=0)[left]

    weights = (model.group_tops > 1) / model.group_counts

    def products(by_item: Floats, by_group: Floats) -> Floats:
        spread, selves = members.T @ by_item, members.T @ (by_item**2 @ by_group)
        return np.asarray((spread[left] * spread[right]) @ by_group - same * selves[left])

    counts = model.items.observed.astype(np.float64)
    varying = counts * (1 - counts / model.group_counts)
    expected = products(counts, weights) - products(varying, weights * model.crowding)
    return np.asarray(observed / expected)
