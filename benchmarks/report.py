"""Rows of figures as Markdown tables, and their places in docs/performance.md."""

import os
import platform
import re
from importlib import metadata
from pathlib import Path

import psutil

from benchmarks import standings
from benchmarks.tables import duration, markdown, ratio

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
LIBRARIES = "numba", "polars", "numpy", "pyfim", "rusket", "fastapriori", "mlxtend", "pyspark"


def sections(topic, rows):
    """The tables of a topic, by the name of their marker in the page."""
    return standings.sections(rows) if topic == "race" else {topic: markdown(map(_cells, rows))}


def publish(topic, rows):
    page = PAGE.read_text()
    for name, text in (sections(topic, rows) | {"machine": _machine()}).items():
        start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        before, _, after = re.split(f"{start}(.*){end}", page, flags=re.DOTALL)
        page = f"{before}{start}{text}\n{end}{after}"
    PAGE.write_text(page)
    if topic == "race":
        standings.draw(rows, PAGE.parent / "images" / "race.png")


def _cells(row):
    ours, theirs = row.get("seconds"), row.get("against_seconds")
    verdict = {True: ": met", False: ": **missed**", None: ""}[row.get("met")]
    return {
        "case": row["case"],
        "time": duration(ours),
        "memory": f"{row['megabytes']:,.0f} MB" if row.get("megabytes") is not None else "",
        "beside": row.get("against", ""),
        "its time": duration(theirs),
        "speed-up": ratio(theirs / ours) if theirs and ours else "",
        "target": row.get("target", "") + verdict,
        "note": row.get("note", ""),
    }


def _machine():
    details = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", details)
    installed = {each.name.lower(): each.version for each in metadata.distributions()}
    versions = ", ".join(f"{name} {installed[name]}" for name in LIBRARIES if name in installed)
    return (
        f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
        f"{' with AVX-512' if 'avx512' in details else ''}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}, {versions}."
    )
