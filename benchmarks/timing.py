"""How every benchmark takes a time, and the rows that it reports."""

import gc
import time


def best(*jobs, runs=3):
    """Each job's best seconds, after a warm-up. Jobs take turns, so a drift touches all alike."""
    times = [[] for _ in jobs]
    for _ in range(runs + 1):
        for job, seconds in zip(jobs, times, strict=True):
            gc.collect()
            start = time.perf_counter()
            result = job()
            seconds.append(time.perf_counter() - start)
            del result
    return [min(seconds[1:]) for seconds in times]


def beside(case, seconds, against, against_seconds, times=None, **more):
    """A row that compares two times. The target is to be ``times`` as fast."""
    row = {"case": case, "seconds": seconds, "against": against, "against_seconds": against_seconds}
    if times:
        row |= {"target": f"{times:.3g}x", "met": against_seconds / seconds >= times}
    return row | more


def within(case, seconds, limit, **more):
    target = {"target": f"under {limit:g} s", "met": seconds < limit}
    return {"case": case, "seconds": seconds} | target | more
