"""Seeded settings with an item dial, and what the oracle counts at each f."""

import random

from tests import cases, oracle


def without_dial(seed, data, kinds=cases.rule_options):
    """Options that mean the same at every f, under either reading of the threshold."""
    options = kinds(seed, data)
    options.pop("top_items", None)
    options.pop("min_item_count", None)
    if random.Random(seed).random() < 0.3:
        options.pop("min_support", None)
        options["min_count"] = "item"
    return options


def small_baskets(seed):
    return cases.baskets(seed)[:70]


def true_curve(data, options, results=oracle.rules):
    """The number of results at each f from 1."""
    n_items = len({item for basket in data for item in basket})
    return [len(results(data, top_items=f, **options)) for f in range(1, n_items + 1)]
