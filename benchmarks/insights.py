"""The shortlist against a peer's plain list of pairs, its memory, and the other insights."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import basketry as bk
from benchmarks import peers, workloads
from benchmarks.timing import beside, best
from tests.insights.nulls import curveball, from_matrix, independent

SEEDS = 20
MOST_MEGABYTES = 3000
#: A process of its own, so that the peak is the shortlist's. A fork inherits ``ru_maxrss``.
ALONE = """
import pathlib, sys, time, basketry as bk
start = time.perf_counter()
bk.shortlist(bk.read(sys.argv[1], basket="basket", item="item"))
status = pathlib.Path("/proc/self/status").read_text()
print(time.perf_counter() - start, status.split("VmHWM:")[1].split()[0])
"""


def measure(data: Path) -> list[dict]:
    retail, groceries = bk.read(data / "online_retail.csv.gz"), bk.read(data / "groceries.csv")
    return [
        _against_pairs(workloads.lines("Online Retail", data)),
        _memory(workloads.lines("supermarket", data)),
        *_others(retail),
        _backtest("Online Retail, November 2011", retail, 5, test="2011-11"),
        _backtest("Groceries, a random fifth", groceries, 1),
        _on_chance("shuffled Groceries", partial(curveball, groceries, rounds=30)),
        _on_chance("shuffled Online Retail", partial(curveball, retail, rounds=60)),
        _on_chance("independent items in very uneven baskets", _uneven),
    ]


def _against_pairs(lines):
    every_pair = workloads.Workload("Online Retail", "rules", max_size=2)
    ours, theirs = best(
        lambda: bk.shortlist(bk.read(lines, basket="basket", item="item")).to_polars(),
        lambda: peers.fastapriori(lines, every_pair),
    )
    return beside("shortlist, Online Retail", ours, "fastapriori, listing all pairs", theirs, 1)


def _memory(lines):
    with tempfile.TemporaryDirectory() as folder:
        lines.write_parquet(path := Path(folder, "supermarket.parquet"))
        output = subprocess.check_output([sys.executable, "-c", ALONE, path], text=True)
    seconds, kibibytes = map(float, output.split())
    megabytes = kibibytes * 1024 / 1e6
    return {
        "case": "shortlist, supermarket, in a new process",
        "seconds": seconds,
        "megabytes": megabytes,
        "target": "under 3 GB",
        "met": megabytes < MOST_MEGABYTES,
    }


def _others(retail):
    jobs = {
        "shortlist with revenue": partial(bk.shortlist, retail),
        "shortlist of all findings": partial(bk.shortlist, retail, n=10**6),
        "10 bundles of 3": partial(bk.bundles, retail),
        "10 bundles of 6": partial(bk.bundles, retail, size=6),
        "compare Germany with the UK": partial(bk.compare, retail, first="Germany", second="UK"),
    }
    times = best(*jobs.values(), runs=1)
    return [
        {"case": f"{name}, Online Retail", "seconds": seconds}
        for name, seconds in zip(jobs, times, strict=True)
    ]


def _backtest(name, baskets, gain, **split):
    job = partial(bk.backtest, baskets, **split)
    rules, _, sellers = job().to_polars().iter_rows(named=True)
    return {
        "case": f"backtest, {name}",
        "seconds": best(job, runs=1)[0],
        "target": f"{gain}x the hit rate of best-sellers",
        "met": rules["gain"] >= gain,
        "note": f"hit rate in ten: {rules['hit_rate']:.1%} against {sellers['hit_rate']:.1%}",
    }


def _uneven(rng):
    return from_matrix(independent(rng, 20_000, 300, spread=1.5, mean=1.5))


def _on_chance(name, draw):
    empty, seconds = 0, 0.0
    for seed in range(SEEDS):
        baskets = draw(np.random.default_rng(seed))
        start = time.perf_counter()
        empty += len(bk.shortlist(baskets)) == 0
        seconds += time.perf_counter() - start
    return {
        "case": f"shortlist, {name}",
        "seconds": seconds / SEEDS,
        "target": f"empty for {SEEDS - 1} of {SEEDS} seeds",
        "met": empty >= SEEDS - 1,
        "note": f"empty for {empty}",
    }
