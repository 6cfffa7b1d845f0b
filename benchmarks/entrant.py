"""One miner on one workload, in a process of its own. Prints a line when ready, then one a run."""

import gc
import json
import resource
import sys
import time
from functools import partial
from pathlib import Path

import polars as pl

from basketry.runtime.parallel import running
from benchmarks import peers
from benchmarks.workloads import Workload

RUNS = 4
MEMORY_CAP = 12 << 30

OURS = {
    "basketry": peers.basketry,
    "basketry, one thread": peers.basketry,
    "basketry apriori": partial(peers.basketry, algorithm="apriori"),
    "basketry fpgrowth": partial(peers.basketry, algorithm="fpgrowth"),
}


def resident(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def main(name, table, job, items):
    job, items = Workload(**json.loads(job)), json.loads(items)
    run, lines = (OURS | peers.entrants(job))[name], pl.read_parquet(table).rechunk()
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    tiny = pl.DataFrame({"basket": [0, 0, 0, 1, 1, 1, 2], "item": [0, 1, 2, 0, 1, 2, 3]})
    with running(1 if name.endswith("one thread") else None):
        run(tiny, Workload("", job.target, 1, job.max_size, job.top_items), None)
        Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
        idle = resident("VmRSS")
        print("{}", flush=True)
        for _ in range(RUNS):
            gc.collect()
            start = time.perf_counter()
            digest = run(lines, job, items)
            seconds, memory = time.perf_counter() - start, resident("VmHWM") - idle
            rows, total = digest()
            del digest
            figures = {"seconds": seconds, "memory": memory, "rows": rows, "total": total}
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
