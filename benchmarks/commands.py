"""Whole commands, from the start of the process to its end."""

import gzip
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

PROGRAM = [sys.executable, "-m", "basketry"]
SCRIPT = [sys.executable, str(Path(__file__).with_name("mlxtend_script.py"))]


def measure(data: Path) -> list[dict]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        retail, groceries = folder / "online_retail.csv", data.resolve() / "groceries.csv"
        retail.write_bytes(gzip.decompress((data / "online_retail.csv.gz").read_bytes()))
        # An installed package has its bytecode, which a checkout may lack.
        environment = os.environ | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)

        def seconds(*command, runs=3, **settings):
            def once():
                start = time.perf_counter()
                subprocess.run(
                    command, cwd=folder, env=environment | settings, check=True, capture_output=True
                )
                return time.perf_counter() - start

            return min(once() for _ in range(runs))

        seconds(*SCRIPT, groceries, "apriori", "0.1", "theirs.csv", runs=1)
        results = [{"case": "basketry --help", "seconds": seconds(*PROGRAM, "--help")}]
        for title, file, times in ("Groceries", groceries, 1), ("Online Retail", retail, 5):
            job = *PROGRAM, "mine", file, "--min-support", "1%", "--min-lift", "1", "-o", "ours.csv"
            ours = seconds(*job, runs=4)
            theirs = {
                algorithm: seconds(*SCRIPT, file, algorithm, "0.01", "theirs.csv", runs=2)
                for algorithm in ("apriori", "fpgrowth")
            }
            best = min(theirs, key=theirs.get)
            results.append(
                {
                    "case": f"basketry mine, {title} CSV to a CSV of rules at 1% support",
                    "seconds": ours,
                    "against": f"an mlxtend script ({best}, its faster miner here)",
                    "against_seconds": theirs[best],
                    "target": "faster" if times == 1 else f"{times} times faster",
                    "met": theirs[best] > times * ours,
                    "note": f"{_agreed_rules(folder):,} rules from both",
                }
            )
            cold = seconds(*job, runs=1, NUMBA_CACHE_DIR=str(folder / title))
            results.append(
                {
                    "case": f"the very first basketry mine, {title}",
                    "seconds": cold,
                    "target": "under 10 s",
                    "met": cold < 10,
                }
            )
        seconds(*PROGRAM, "mine", retail, "--top-items", "300", "-o", "rules.parquet", runs=1)
        for case, *arguments in (
            ("inspect, Online Retail", "inspect", retail),
            ("mine, Online Retail, a table of 1 million rules", "mine", retail, "--top-items=1000"),
            ("show, 90,000 rules by lift", "show", "rules.parquet", "--sort=lift"),
            ("recommend, one basket", "recommend", "rules.parquet", "--basket=PARTY BUNTING"),
            ("recommend, 20,728 baskets", "recommend", "rules.parquet", retail, "-o", "all.csv"),
        ):
            results.append({"case": f"basketry {case}", "seconds": seconds(*PROGRAM, *arguments)})
        return [*results, _ctrl_c(retail, environment)]


def _agreed_rules(folder):
    ours, theirs = (
        pl.read_csv(folder / f"{name}.csv").select(pl.col("support", "confidence", "lift").sort())
        for name in ("ours", "theirs")
    )
    assert ours.shape == theirs.shape, "the results differ"
    assert abs((ours - theirs).to_numpy()).max() < 1e-9, "the results differ"
    return len(ours)


def _ctrl_c(retail, environment):
    """The longest wait, over moments that fall in loading, reading, mining, sorting and writing."""
    waits = []
    for moment in 0.2, 0.4, 0.6, 0.8, 1.0, 1.3, 1.6, 2.0:
        with subprocess.Popen(
            [*PROGRAM, "mine", retail, "--top-items=400", "--max-size=3", "--format=json", "-q"],
            stdout=subprocess.DEVNULL,
            env=environment,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            time.sleep(moment)
            start = time.perf_counter()
            process.send_signal(signal.SIGINT)
            assert process.wait() == 130
            waits.append(time.perf_counter() - start)
    return {
        "case": "Ctrl-C, the slowest of 8",
        "seconds": max(waits),
        "target": "within 1 s",
        "met": max(waits) < 1,
    }
