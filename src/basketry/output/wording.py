"""Results in words, for terminals and workbooks. No heavy imports here."""

import re
from collections.abc import Mapping
from typing import Any

from basketry.errors import readable

#: Control characters, line separators, and the marks that reorder the text after them.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """The text, with whatever a terminal would act on spelt out."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def amount(count: int, plural: str) -> str:
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"


def headline(noun: str, rows: int, summary: Mapping[str, Any]) -> list[str]:
    """What the options came to, and the size of the result beside the paper's bound."""
    found = amount(rows, noun)
    if noun not in ("rules", "itemsets") or "min_count" not in summary:
        return []
    if (mined := summary.get(noun, rows)) != rows:
        found = f"Kept {rows:,} of {amount(mined, noun)}"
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
    return [
        f"{watched}.",
        f"{found}, each of {'any size' if size is None else 'at most ' + amount(size, 'items')} "
        f"and in at least {amount(summary['min_count'], 'baskets')}.",
    ]
