"""The results of the race, as tables and as a chart."""

from itertools import groupby
from statistics import geometric_mean

from benchmarks.tables import duration, markdown, ratio

PEERS = "PyFIM", "rusket", "fastapriori", "arules", "mlxtend"


class Heat:
    """All entrants on one workload."""

    def __init__(self, rows):
        self.by_miner = {row["miner"]: row for row in rows}
        self.ours = self.by_miner["basketry"]
        self.name, self.in_mean = self.ours["workload"], self.ours["in_mean"]
        self.finishers = [row for row in self.entered(*PEERS) if "seconds" in row]
        self.best = min(self.finishers, key=lambda row: row["seconds"], default=None)

    def entered(self, *names):
        return [row for miner, row in self.by_miner.items() if miner.startswith(names)]

    def lead(self, miner="basketry"):
        return self.best["seconds"] / self.by_miner[miner]["seconds"]

    def time(self, name):
        """Of a miner or, for a peer's name, of its best algorithm."""
        rows = [self.by_miner[name]] if name in self.by_miner else self.entered(name)
        if not rows:
            return "-"
        row = min(rows, key=lambda row: row.get("seconds", 1e9))
        return duration(row.get("seconds")) or row["outcome"]


def heats(rows):
    return [Heat(list(group)) for _, group in groupby(rows, lambda row: row["workload"])]


def sections(rows):
    every = heats(rows)
    counted = [heat for heat in every if heat.in_mean]
    means = [
        ratio(geometric_mean(heat.lead(miner) for heat in counted))
        for miner in ("basketry", "basketry, one thread")
    ]
    headline = (
        f"Over these {len(counted)} workloads, basketry is **{means[0]}** as fast as the fastest "
        f"peer in the geometric mean, and at least {ratio(min(heat.lead() for heat in counted))} "
        f"on each. On one thread, against peers on all cores, the mean is {means[1]}."
    )
    return {
        "race": f"{headline}\n\n{markdown(map(_times, counted))}",
        "other shapes": markdown(_times(heat) for heat in every if not heat.in_mean),
        "namesakes": markdown(_namesakes(h) for h in counted if "basketry apriori" in h.by_miner),
        "memory": markdown(map(_memory, counted)),
    }


def _times(heat):
    return {
        "workload": heat.name,
        "rows": f"{heat.ours['rows']:,}",
        "basketry": heat.time("basketry"),
        "lead": f"**{ratio(heat.lead())}**" if heat.best else "no peer finished",
        "on one thread": heat.time("basketry, one thread"),
    } | {peer: heat.time(peer) for peer in PEERS}


def _namesakes(heat):
    return {"workload": heat.name} | {
        f"{owner} {name}": heat.time(f"{owner} {algorithm}")
        for name, algorithm in (("Apriori", "apriori"), ("FP-Growth", "fpgrowth"))
        for owner in ("basketry", "PyFIM")
    }


def _memory(heat):
    leanest = min((row for row in heat.finishers if row["memory"]), key=lambda row: row["memory"])
    return {
        "workload": heat.name,
        "basketry": f"{heat.ours['memory'] / 1e6:,.0f} MB",
        "leanest peer": leanest["miner"],
        "its memory": f"{leanest['memory'] / 1e6:,.0f} MB",
    }


def draw(rows, path):
    import altair as alt

    from basketry import charts
    from basketry.charts.theme import styled

    values = [
        {"workload": h.name, "lead": h.lead(), "label": f"{ratio(h.lead())} {h.best['miner']}"}
        for h in heats(rows)
        if h.in_mean
    ]
    bars = alt.Chart(alt.Data(values=values)).encode(
        x=alt.X("lead:Q", title="Times as fast as the fastest peer"),
        y=alt.Y("workload:N", sort=None, title=None, axis=alt.Axis(labelLimit=400)),
    )
    labels = bars.mark_text(align="left", dx=5).encode(text="label:N")
    chart = (bars.mark_bar() + labels).properties(width=420)
    path.parent.mkdir(exist_ok=True)
    charts.save(styled(chart, "From a table of order lines to a table of results"), path, 1.5)
