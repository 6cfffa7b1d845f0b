"""Each writer, and ``load``, on 100,000 and on a million rules with long text labels."""

import tempfile
from functools import partial
from pathlib import Path

import polars as pl

import basketry as bk
from benchmarks.timing import beside, best

FORMS = {"CSV": "csv", "JSON": "json", "Parquet": "parquet", "Excel": "xlsx"}


def measure(data: Path) -> list[dict]:
    rules = bk.mine(data / "online_retail.csv.gz", top_items=1000).sort("leverage")
    results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in rules.head(100_000), rules:
            for form, extension in FORMS.items():
                path = folder / f"rules.{extension}"
                (seconds,) = best(partial(part.write, path), runs=2)
                row = {"case": f"Write {len(part):,} rules as {form}", "seconds": seconds}
                if form == "Excel" and part is not rules:
                    (by_cell,) = best(partial(_by_cell, part, folder / "cells.xlsx"), runs=1)
                    row = beside(row["case"], seconds, "XlsxWriter, a cell at a time", by_cell)
                results.append(row | {"note": f"a file of {path.stat().st_size / 1e6:,.0f} MB"})
            (seconds,) = best(partial(bk.load, folder / "rules.parquet"))
            results.append({"case": f"Load {len(part):,} rules", "seconds": seconds})
    return results


def _by_cell(rules, path):
    frame = rules.to_polars().with_columns(pl.col("antecedent", "consequent").list.join(", "))
    frame.write_excel(path)
