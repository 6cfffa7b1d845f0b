"""Each writer, and ``load``, on 100,000 and on a million rules with long text labels."""

import tempfile
import time
from pathlib import Path

import polars as pl

import basketry as bk


def measure(data: Path) -> list[dict]:
    rules = bk.mine(data / "online_retail.csv.gz", top_items=1000).sort("leverage")
    results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in rules.head(100_000), rules:
            for extension in "csv", "json", "parquet", "xlsx":
                path = folder / f"rules.{extension}"
                result = {
                    "case": f"write {len(part):,} rules as {extension}",
                    "seconds": _seconds(part.write, path),
                    "note": f"a file of {path.stat().st_size / 1e6:,.0f} MB",
                }
                if extension == "xlsx" and part is not rules:
                    result["against"] = "XlsxWriter, a cell at a time"
                    result["against_seconds"] = _seconds(_by_cell, part, path, runs=1)
                results.append(result)
            loading = _seconds(bk.load, folder / "rules.parquet")
            results.append({"case": f"load {len(part):,} rules", "seconds": loading})
    return results


def _by_cell(rules, path):
    frame = rules.to_polars().with_columns(pl.col("antecedent", "consequent").list.join(", "))
    frame.write_excel(path)


def _seconds(work, *arguments, runs=2):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)
