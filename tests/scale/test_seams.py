"""Counts and offsets past 2^31 and 2^32, and products of counts past 2^63, without such data."""

import json
import mmap
from dataclasses import replace
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import basketry as bk
from basketry.baskets import kernels
from basketry.forecasting.fingerprint import fingerprint
from basketry.measures import core
from basketry.mining import calls
from basketry.planning.source import LocalSearcher
from basketry.runtime.arrays import offsets_of
from basketry.sets.tree import UNKNOWN
from basketry.spark.catalogue import Sets
from basketry.spark.routing import route
from tests import cases, oracle

COPIES = 2**32 + 15
COUNTS = "count", "antecedent_count", "consequent_count"


class Copied:
    """Baskets as a cluster would give them, if it held each one ``COPIES`` times."""

    sources = ()

    def __init__(self, baskets, codes=None):
        self.few, self.labels, self.codes_of = baskets, baskets.labels, baskets.codes_of
        self.item_counts, self.first_seen = baskets.item_counts * COPIES, baskets.first_seen
        self.local = None if codes is None else LocalSearcher(baskets, codes)

    def __len__(self):
        return len(self.few) * COPIES

    def summed(self, count, *_):
        return count(self.few.offsets, self.few.items) * COPIES

    def searcher(self, codes):
        return Copied(self.few, codes)

    def gather(self, request):
        fewer = replace(request, min_count=-(-request.min_count // COPIES))
        item, up, counts, *rest = self.local.gather(fewer)
        return item, up, np.where(counts == UNKNOWN, UNKNOWN, counts * COPIES), *rest

    def pieces(self, request):
        if len((columns := self.gather(request))[0]):
            yield columns

    def recount(self, tree):
        unknown = tree.baskets == UNKNOWN
        self.local.recount(tree)
        tree.baskets[unknown] *= COPIES


@pytest.fixture
def copied(monkeypatch):
    monkeypatch.setattr(calls, "read", lambda source: source)
    return Copied


def test_billions_of_copies_of_each_basket_give_the_same_rules(copied):
    """Simple thresholds are often met exactly, and must still be when products pass 2^63."""
    for seed in range(150):
        data = cases.baskets(seed)
        options, baskets = cases.rule_options(seed, data), bk.read(data)
        scaled = options | {
            name: options[name] * COPIES
            for name in ("min_count", "min_item_count")
            if isinstance(options.get(name), int)
        }
        expected = bk.mine(baskets, **options).to_polars()
        found = bk.mine(copied(baskets), **scaled).to_polars()
        assert_frame_equal(found, expected.with_columns(pl.col(COUNTS) * COPIES), rel_tol=1e-12)
        assert bk.forecast(copied(baskets), time_limit=None, **scaled).exact == len(expected)


def test_such_counts_survive_sorting_filters_and_files(copied, tmp_path):
    data = [["a", "b"]] * 3 + [["a", "c"], ["c"], ["b", "c", "a"]]
    rules = bk.mine(copied(bk.read(data)), min_count=1).sort("count")
    expected = sorted(
        (c[0] * COPIES for c in oracle.rules(data, min_count=1).values()), reverse=True
    )
    assert len(rules.filter(min_count=4 * COPIES)) == 2
    assert len(rules.filter(min_count=4 * COPIES + 1)) == 0
    for suffix in "parquet", "csv", "json":
        rules.write(tmp_path / f"rules.{suffix}")
    assert bk.load(tmp_path / "rules.parquet").to_polars()["count"].to_list() == expected
    assert pl.read_csv(tmp_path / "rules.csv")["count"].to_list() == expected
    written = json.loads((tmp_path / "rules.json").read_text())
    assert [rule["count"] for rule in written["rules"]] == expected
    assert written["summary"]["baskets"] == 6 * COPIES
    assert str(4 * COPIES) in repr(rules).replace(",", "")


def test_measures_whose_products_pass_63_bits_and_nearly_cancel():
    n, left, right = 10**10 + 19, 6 * 10**9 + 1, 5 * 10**9 + 3
    for both in left * right // n, left * right // n + 1, right - 1:
        assert both * n > 2**63
        exact = {
            "lift": Fraction(both * n, left * right),
            "leverage": Fraction(both * n - left * right, n * n),
            "conviction": Fraction(left * (n - right), n * (left - both)),
        }
        found = np.ravel(core.evaluate(list(exact), *np.array([[both], [left], [right]]), n))
        assert found == pytest.approx([float(each) for each in exact.values()], rel=1e-15, abs=0)


@pytest.fixture
def far(tmp_path):
    """Moves baskets to lie across a given line. A file with holes stands for the lines before."""

    def moved(baskets, seam):
        offsets = baskets.offsets + (seam - len(baskets.items) // 2)
        with (tmp_path / "lines").open("w+b") as file:
            file.truncate(4 * int(offsets[-1]))
            items = np.frombuffer(mmap.mmap(file.fileno(), 0), np.uint32)
        items[offsets[0] :] = baskets.items
        return replace(baskets, offsets=offsets, items=items)

    return moved


SPARSE = [[n % 7, n % 11 + 7, n % 13 + 18, n % 2 + 40] for n in range(600)]


@pytest.mark.parametrize("algorithm", ["eclat", "fpgrowth", "apriori"])
def test_mining_baskets_whose_lines_cross_31_bits(far, algorithm):
    try:
        np.empty(2**31 + 10**4, np.uint32)
    except MemoryError:
        pytest.skip("this machine will not lend 8 GB of addresses, which the index never touches")
    baskets = far(bk.read(SPARSE), 2**31)
    for kind in "all", "closed":
        found = bk.itemsets(baskets, min_count=4, kind=kind, algorithm=algorithm)
        assert oracle.itemsets_of(found) == oracle.itemsets(SPARSE, min_count=4, kind=kind)


def test_one_machine_refuses_lines_past_32_bits_and_names_spark(far):
    with pytest.raises(bk.BasketryError, match=r"up to 4,294,967,295 order lines.* Spark"):
        bk.mine(far(bk.read(SPARSE), 2**32), top_items=5)


@pytest.mark.parametrize("seam", [2**31, 2**32])
def test_packing_routing_and_fingerprints_across(far, seam):
    near = bk.read(SPARSE)
    moved, same = far(near, seam), np.arange(near.n_items, dtype=np.uint32)
    assert offsets_of(np.array([seam - 1, 3, seam - 1], np.uint32)).tolist()[-1] == 2 * seam + 1

    moved.items[moved.offsets[0] :] = 0
    runs = np.arange(len(near), dtype=np.uint32), near.sizes.astype(np.uint32), near.items
    kernels.scatter(*runs, moved.offsets[:-1].copy(), moved.items)
    (seen, counts), ends = np.zeros((2, near.n_items), np.uint32), np.empty(len(near), np.int64)
    kernels.make_sets(moved.offsets, moved.items, same, seen, counts, ends)
    assert ends.tolist() == moved.offsets[1:].tolist()
    assert counts.tolist() == near.item_counts.tolist()
    assert fingerprint(moved) == fingerprint(near)

    ranks = same.astype(np.int32)
    sent = [route(Sets(b.offsets, b.items), ranks, ranks % 2, False)[1] for b in (moved, near)]
    np.testing.assert_equal(*sent)
