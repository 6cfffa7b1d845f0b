"""Whole commands, from the start of the process to its end."""

import gzip
import os
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks.timing import beside, best, within

MINERS = {"apriori": "Apriori at its fastest setting", "fpgrowth": "FP-Growth"}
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

        def job(*command, **settings):
            variables = environment | settings
            return partial(
                subprocess.run, command, cwd=folder, env=variables, check=True, capture_output=True
            )

        results = []
        for title, file, times in ("Groceries", groceries, 1), ("Online Retail", retail, 5):
            mine = *PROGRAM, "mine", file, "--min-support=1%", "--min-lift=1", "-o", "ours.csv"
            scripts = [job(*SCRIPT, file, miner, "0.01", "theirs.csv") for miner in MINERS]
            ours, *theirs = best(job(*mine), scripts[0], runs=5) + best(scripts[1], runs=1)
            case = f"basketry mine, {title} CSV to {_agreed_rules(folder):,} rules as CSV"
            for miner, seconds in zip(MINERS.values(), theirs, strict=True):
                results.append(beside(case, ours, f"an mlxtend script, {miner}", seconds, times))
        for case, *arguments in (
            ("Online Retail, no options", retail),
            ("Online Retail, rules of any size", retail, "--min-support=1%", "--min-lift=1"),
        ):
            firsts = [
                _once(
                    job(*PROGRAM, "mine", *arguments, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder))
                )
                for _ in range(3)
            ]
            note = f"the slowest of 3 took {max(firsts):.1f} s"
            results.append(
                within(f"The very first basketry mine, {case}", min(firsts), 10, note=note)
            )
        job(*PROGRAM, "mine", retail, "--top-items=300", "-o", "rules.parquet")()
        for case, *arguments in (
            ("--help", "--help"),
            ("inspect, Online Retail", "inspect", retail),
            ("mine, Online Retail, a table of 1 million rules", "mine", retail, "--top-items=1000"),
            ("show, 90,000 rules by lift", "show", "rules.parquet", "--sort=lift"),
            ("recommend, one basket", "recommend", "rules.parquet", "--basket=PARTY BUNTING"),
            ("recommend, 20,728 baskets", "recommend", "rules.parquet", retail, "-o", "all.csv"),
        ):
            (seconds,) = best(job(*PROGRAM, *arguments), runs=2)
            results.append({"case": f"basketry {case}", "seconds": seconds})
        return [*results, _ctrl_c(retail, environment)]


def _once(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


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
    return within("Ctrl-C, the slowest of 8", max(waits), 1)
