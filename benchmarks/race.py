"""Race basketry against its peers. A run counts only if its result agrees with the others'."""

import dataclasses
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import polars as pl

import basketry as bk
from benchmarks import peers, workloads
from benchmarks.entrant import OURS

#: A run is stopped after this many seconds, or once it is this many times behind the best peer.
LONGEST, BEHIND = 30, 3
#: These are compared with our own miners of the same name, so they may take the longest time.
NAMESAKES = "PyFIM apriori", "PyFIM fpgrowth"


def measure(data: Path, jobs=(*workloads.RACE, *workloads.OTHER_SHAPES)) -> list[dict]:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for job in jobs:
            table = Path(folder, f"{job.data}.parquet")
            if not table.exists():
                workloads.lines(job.data, data).write_parquet(table)
            for row in _race(job, table):
                print(row, file=sys.stderr, flush=True)
                rows.append(row)
    return rows


def _race(job, table):
    lines, items = pl.read_parquet(table), None
    if job.top_items:  # Items can tie at the last place, so the peers get the ones we pick.
        singles = bk.itemsets(lines, top_items=job.top_items, max_size=1).to_polars()
        items = singles["items"].list.first().to_list()
    settings = [str(table), json.dumps(dataclasses.asdict(job)), json.dumps(items)]
    ours = list(OURS) if job.target in ("all", "rules") else list(OURS)[:2]
    for name in ours:  # Fills the cache of kernels, so that no entrant's memory holds a compiler.
        OURS[name](lines, job)
    commands = {
        name: [sys.executable, "-m", "benchmarks.entrant", name, *settings]
        for name in [*ours, *peers.entrants(job)]
    }
    if rscript := os.environ.get("RSCRIPT") or shutil.which("Rscript"):
        (lines if items is None else lines.filter(pl.col("item").is_in(items))).write_csv(
            csv := table.with_suffix(".csv")
        )
        limits = job.target, job.min_count, job.max_size or 1000, job.min_confidence
        commands["arules"] = [rscript, Path(__file__).with_name("arules.R"), csv, *map(str, limits)]

    expected, best = None, LONGEST
    for name, command in commands.items():
        patient = name in OURS or name in NAMESAKES
        cap = LONGEST if patient else min(LONGEST, max(2, BEHIND * best))
        runs, outcome = _runs(command, cap, enough=None if name in OURS else BEHIND * best)
        row = {"workload": job.name, "in_mean": job in workloads.RACE, "miner": name}
        if runs:
            expected = expected or (runs[0]["rows"], runs[0]["total"])
            agrees = all((run["rows"], run["total"]) == expected for run in runs)
            outcome = "finished" if agrees else "wrong result"
            row |= {"rows": runs[0]["rows"], "memory": runs[0].get("memory")}
        if outcome == "finished":
            row["seconds"] = min(run["seconds"] for run in runs)
            best = best if name in OURS else min(best, row["seconds"])
        yield row | {"outcome": outcome}


def _runs(command, cap, enough):
    """The figures of each run. A first run that took more than ``enough`` seconds is the last."""
    one_thread = {"POLARS_MAX_THREADS": "1"} if "basketry, one thread" in command else {}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | one_thread
    ) as process:
        said = queue.Queue()

        def listen():
            for line in process.stdout:
                if line.startswith(b"{"):
                    said.put(json.loads(line))
            said.put(None)

        listener = threading.Thread(target=listen)
        listener.start()
        runs = []
        try:
            ready = said.get(timeout=120) is not None
            while ready and (run := said.get(timeout=cap + (LONGEST if runs else 0))) is not None:
                runs.append(run)
                if enough and runs[0]["seconds"] > max(enough, 1):
                    break
            return runs, "failed"
        except queue.Empty:
            return runs, f"over {cap:.0f} s"
        finally:
            process.kill()
            listener.join()
