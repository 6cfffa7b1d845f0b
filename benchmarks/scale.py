"""10 and 100 million order lines on one machine, and a result that is streamed to disk.

The lines are the generated supermarket's, shuffled across all files. Each run is a process of its
own, so that its peak memory is its own.
"""

import itertools
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

import basketry as bk
from basketry import synthetic
from basketry.runtime import progress
from benchmarks.entrant import resident

SIZES = 10_000_000, 100_000_000
FILE_LINES, PART_BASKETS = 5_000_000, 250_000
MOST_MEGABYTES = 4000
#: The order lines of a case, as a file's columns.
FORMS = {
    "Parquet": [pl.col("basket"), pl.col("item")],
    "CSV": [pl.col("basket"), pl.col("item")],
    "Parquet with text ids": [pl.format("R-{}", "basket"), pl.format("SKU {}", "item")],
}
JOBS = {
    "top 1,000, pairs": {"top_items": 1000},
    "support 0.0001, up to 4 items": {"min_support": 0.0001, "max_size": 4},
}


def measure(data, sizes=SIZES):
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for lines in sizes:
            _apart(_generate, folder / str(lines), lines)
        for form in FORMS:
            _apart(_read_and_mine, folder / str(sizes[0]) / form)  # Compiles the kernels.
            runs = [_apart(_read_and_mine, folder / str(lines) / form) for lines in sizes]
            for job in JOBS:
                rows += _rows(f"{form}, {job}", sizes, [run[job] for run in runs])
        rows.append(_apart(_stream, data / "fimi" / "mushroom.dat", folder / "rules.parquet"))
    return rows


def _rows(case, sizes, runs):
    for lines, run in zip(sizes, runs, strict=True):
        row = {
            "case": f"{lines // 10**6} million lines of {case}",
            "seconds": run["seconds"],
            "megabytes": run["megabytes"],
            "note": f"{run['rules']:,} rules; progress every {run['silence']:.1f} s or less",
        }
        if lines == sizes[-1]:
            growth = (run[name] / runs[0][name] for name in ("seconds", "megabytes"))
            row["note"] += "; {:.1f}x the time, {:.1f}x the memory".format(*growth)
            row |= {"target": "under 4 GB", "met": run["megabytes"] < MOST_MEGABYTES}
        yield row


def _apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def _generate(folder, lines):
    keys, filled = np.empty(lines, np.int64), 0
    for seed in itertools.count():
        part = synthetic.supermarket(PART_BASKETS, seed=seed, first=seed * PART_BASKETS)
        new = (part["basket"].to_numpy() << 16 | part["item"].to_numpy())[: lines - filled]
        keys[filled : filled + len(new)] = new
        if (filled := filled + len(new)) == lines:
            break
    np.random.default_rng(0).shuffle(keys)
    for start in range(0, lines, FILE_LINES):
        own = keys[start : start + FILE_LINES]
        frame = pl.DataFrame({"basket": own >> 16, "item": own & 0xFFFF})
        for form, columns in FORMS.items():
            (folder / form).mkdir(parents=True, exist_ok=True)
            if form == "CSV":
                frame.select(columns).write_csv(folder / form / f"{start}.csv")
            else:
                path = folder / form / f"{start}.parquet"
                frame.select(columns).write_parquet(path, compression="snappy")


def _read_and_mine(folder):
    """Each job's time includes the reading, and its peak all that came before it."""
    reports, found = [time.perf_counter()], {}
    with progress.observed(lambda *_: reports.append(time.perf_counter())):
        baskets = bk.read(folder)
        reading = time.perf_counter() - reports[0]
        for job, options in JOBS.items():
            start = time.perf_counter()
            rules = len(bk.mine(baskets, **options).to_polars())
            reports.append(time.perf_counter())
            found[job] = {
                "seconds": reading + reports[-1] - start,
                "megabytes": resident("VmHWM") / 1e6,
                "rules": rules,
                "silence": np.diff(reports).max(),
            }
    return found


def _stream(source, path):
    baskets = bk.read(source)
    bk.write_rules(baskets, path, min_count=4000)
    start = time.perf_counter()
    rules = bk.write_rules(baskets, path, min_count=1400)["rules"]
    return {
        "case": "Streaming the rules of mushroom (1,400 baskets) to Parquet",
        "seconds": time.perf_counter() - start,
        "megabytes": resident("VmHWM") / 1e6,
        "note": f"{rules:,} rules in {path.stat().st_size / 1e6:,.0f} MB",
    }
