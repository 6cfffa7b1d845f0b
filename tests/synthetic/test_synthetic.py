"""The generated data has the shape that its description gives."""

import subprocess
import sys
from itertools import combinations

import polars as pl
import pytest

import basketry as bk
from basketry import synthetic


def test_the_stand_in_has_the_shape_of_the_papers_private_data():
    lines = synthetic.supermarket()
    sizes, items = lines["basket"].value_counts()["count"], lines["item"].value_counts(sort=True)
    assert (len(sizes), len(items)) == (552_626, 51_892)
    assert (round(sizes.mean(), 1), round(sizes.std(), 1)) == (13.2, 12.3)
    covered = lines.filter(pl.col("item").is_in(items["item"][:100].to_list()))["basket"].n_unique()
    assert round(covered / len(sizes), 2) == 0.56


@pytest.mark.parametrize("generate", [synthetic.orders, synthetic.supermarket])
def test_the_seed_decides_the_data(generate):
    assert generate(300, seed=1).equals(generate(300, seed=1))
    assert not generate(300, seed=1).equals(generate(300, seed=2))


def test_the_strongest_pairs_of_the_sample_are_the_planted_ones():
    planted = {pair for bundle in synthetic.BUNDLES for pair in combinations(bundle.items, 2)}
    rules = bk.mine(synthetic.orders(), min_count=20, max_size=2).top(2 * len(planted), "phi")
    found = {tuple(sorted(a + c)) for a, c in rules.select("antecedent", "consequent").rows()}
    assert found == planted


def test_the_sample_never_replaces_another_file(tmp_path):
    (file := tmp_path / "orders.csv").write_text("real orders")
    done = subprocess.run([sys.executable, "-m", "basketry.synthetic", file], capture_output=True)
    assert (done.returncode, file.read_text()) == (2, "real orders")
