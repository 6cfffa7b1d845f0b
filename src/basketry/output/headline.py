"""A mined result in a sentence or two, for terminals and workbooks."""

from collections.abc import Mapping
from typing import Any

from basketry.errors import readable
from basketry.wording import amount

_STEPS = {
    "filter": "within the limits",
    "non_redundant": "not redundant",
    "head": "the first",
    "top": "the first",
}


def headline(noun: str, rows: int, summary: Mapping[str, Any]) -> list[str]:
    """What the options came to, and the size of the result beside the paper's bound."""
    found = amount(rows, noun)
    if noun not in ("rules", "itemsets") or "min_count" not in summary:
        return []
    if (mined := summary.get(noun, rows)) != rows:
        found = amount(mined, noun)
    if (bound := summary.get("upper_bound")) is not None:
        exact = bound < 2**53
        found += f" (upper bound: {readable(int(bound)) if exact else f'about {bound:.2e}'})"
    size = summary["max_size"]
    watched = (
        f"Watched the top {summary['top_items']:,} of {amount(summary['items'], 'items')}, "
        f"each in at least {amount(summary['item_threshold'] or 0, 'baskets')}"
    )
    if named := summary.get("watched_items", 0) - summary["top_items"]:
        watched += f", and {named:,} more by name"
    if best := summary.get("options", {}).get("k"):
        by = summary["options"].get("by", "leverage")
        found = f"The best {amount(min(best, mined), noun)} by {by}"
    elif summary.get("kind", "all") != "all":
        found += f", from {summary['kind'].removesuffix('s')} sets only"
    lines = [
        f"{watched}.",
        f"{found}, each of {'any size' if size is None else 'at most ' + amount(size, 'items')} "
        f"and in at least {amount(summary['min_count'], 'baskets')}.",
    ]
    return (
        lines if mined == rows and "significance" not in summary else [*lines, _kept(rows, summary)]
    )


def _kept(rows: int, summary: Mapping[str, Any]) -> str:
    steps = dict.fromkeys(summary.get("narrowed", ()))
    reasons = [_STEPS[step] for step in steps if step in _STEPS]
    if tested := summary.get("significance"):
        correction = "no" if tested["correction"] == "none" else tested["correction"]
        test = f"{tested['test']} test, {correction} correction, alpha {tested['alpha']:g}"
        reasons.insert(0, f"significant ({test})")
    return f"Kept {rows:,}{': ' * bool(reasons)}{', then '.join(dict.fromkeys(reasons))}."
