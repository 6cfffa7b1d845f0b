"""The split of a search, on all of the contract's inputs: the executors' code, in this process."""

import itertools
from dataclasses import replace

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import basketry as bk
from basketry.miners import index, search
from basketry.options.mining import ItemsetOptions
from basketry.planning.plan import plan
from basketry.planning.run import Run
from basketry.spark import groups
from basketry.spark.catalogue import Sets
from basketry.spark.routing import Router
from tests import cases


class InThreeBlocks:
    def __init__(self, baskets):
        self.whole = baskets

    def baskets(self, _):
        offsets, items = self.whole.offsets, self.whole.items
        for start, end in itertools.pairwise(len(self.whole) * part // 3 for part in range(4)):
            own = offsets[start : end + 1]
            yield Sets(own - own[0], items[own[0] : own[-1]].copy())


def split_search(run, parallelism):
    """The nodes that the groups find, in the order of their stripes, and the lines sent."""
    baskets, watched, request = run.plan.baskets, run.plan.watched, run.request
    ranks = np.full(baskets.n_items, -1, np.int32)
    ranks[watched.codes] = np.arange(len(watched.codes))
    stripes = groups.deal(watched.counts, len(baskets), request, parallelism)
    if not len(stripes.groups):
        return [], []
    router = Router(InThreeBlocks(baskets), ranks, watched.counts, request, stripes)
    parcels, found = [pa.record_batch(columns) for columns in router.send(None)], {}
    for group in range(router.n_groups):
        held, own = router.receive(p for p in parcels if p["group"][0].as_py() == group)
        found |= {stripe: search.gather(held, request, stripes.roots(stripe)) for stripe in own}
    sent = [np.frombuffer(p["ranks"][0].as_py(), np.uint32) for p in parcels]
    return [node for at in sorted(found) for node in zip(*found[at], strict=True)], sent


@pytest.mark.parametrize("cramped", [False, True])
def test_groups_find_the_local_tree(cramped, monkeypatch):
    if cramped:
        monkeypatch.setattr(index, "DENSE_LEAST", 1)
        monkeypatch.setattr(groups, "GROUP_LINES", 40)
        monkeypatch.setattr(groups, "STRIPES_A_GROUP", 2)
    for seed in range(300 * cramped, 300 * cramped + 300):
        data = cases.baskets(seed)
        options = ItemsetOptions(**cases.itemset_options(seed, data))
        options = replace(options, algorithm=["eclat", "fpgrowth"][seed % 2])
        run = Run(plan(bk.read(data), options))
        expected = list(zip(*run.searcher.gather(run.request), strict=True))
        assert split_search(run, 1 + seed % 5)[0] == expected, (seed, options)


def test_only_the_chosen_items_are_sent():
    data = pl.DataFrame({"items": [[1, 2, 3, 100 + n, 200 + n] for n in range(50)]})
    _, sent = split_search(Run(plan(bk.read(data), ItemsetOptions(top_items=3))), 1)
    assert np.bincount(np.concatenate(sent)).tolist() == [50, 50, 50]


def test_groups_multiply_with_the_data_so_that_each_fits_an_executor():
    """Ten billion lines, of which the top item is in 300 million baskets."""
    counts = (3e8 / np.arange(1, 5001) ** 0.7).astype(np.int64)
    request = search.Request(1, 1, 2, 0, 1 << 31)
    stripes = groups.deal(counts, 750_000_000, request, 64)
    owners = stripes.owners(len(counts))
    assert counts.sum() > 1e10
    assert owners.min() == 0
    assert owners.max() > 500
