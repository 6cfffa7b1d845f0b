"""What to know about baskets before mining them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from basketry.baskets import Baskets
from basketry.baskets.audit import counted, listed
from basketry.errors import option

_MISSING = ("na", "n/a", "#n/a", "nan", "none", "null", "nil", "unknown", "missing", "-", "?")
_NOT_A_PRODUCT = (
    r"(?i)^((dotcom|standard|express|next day|free) )?(postage|shipping|delivery|carriage|freight)"
    r"( (&|and) (handling|packing|packaging)| protection| insurance| costs?)?$"
    r"|\b(fees?|charges|surcharge|commission|bad debt|gratuity)$|\b(service|delivery) charge$"
    r"|^(manual|discount|coupon|samples|adjustment|rounding|deposit|tip|tax|vat|sales tax)$"
    r"|^(carrier|plastic|paper|shopping) bags?$"
)
#: A basket is very large if it has this many times the items of the median basket, and over 50.
_LARGE = 10


@dataclass(frozen=True, repr=False)
class Inspection:
    #: ``baskets``, ``items``, ``lines``, ``basket_sizes``, ``audit`` and ``warnings``, for JSON.
    summary: dict[str, Any]
    #: What reading recognised, merged and left out.
    notes: list[str]
    #: What may distort results, each with its remedy.
    warnings: list[str]
    #: ``min``, ``median``, ``mean``, ``p90``, ``p99`` and ``max`` items in a basket.
    sizes: dict[str, float]
    #: ``item``, ``count`` and ``support`` of the most frequent items.
    top_items: pl.DataFrame

    def __repr__(self) -> str:
        baskets, items = self.summary["baskets"], self.summary["items"]
        heading = f"{counted(baskets, 'basket')} of {counted(items, 'item')}"
        return "\n".join([heading, *self.notes, *self.warnings, str(self.top_items)])


def inspect(baskets: Baskets, top: int | None = 20) -> Inspection:
    """Sizes, the ``top`` most frequent items (None for all), the audit and likely distortions."""
    order = np.argsort(-baskets.item_counts, kind="stable")
    counts = baskets.item_counts[order]
    ranked = pl.DataFrame(
        {
            "item": baskets.labels.gather(order),
            "count": counts,
            "support": counts / max(len(baskets), 1),
        }
    )
    lengths = baskets.sizes if len(baskets) else np.zeros(1, np.int64)
    low, median, p90, p99, high = np.quantile(
        lengths, [0, 0.5, 0.9, 0.99, 1], method="inverted_cdf"
    ).tolist()
    sizes = {
        "min": low,
        "median": median,
        "mean": float(lengths.mean()),
        "p90": p90,
        "p99": p99,
        "max": high,
    }
    warnings = [*_size_warnings(lengths, median, p99), *_label_warnings(ranked)]
    summary = {
        "baskets": len(baskets),
        "items": baskets.n_items,
        "lines": len(baskets.items),
        "basket_sizes": sizes,
        "audit": baskets.audit.to_dict(),
        "warnings": warnings,
    }
    return Inspection(summary, baskets.audit.lines(), warnings, sizes, ranked[:top])


def _size_warnings(sizes: np.ndarray, median: int, p99: int) -> list[str]:
    if sizes.max() < 2:
        return [
            "No basket has two items, so there can be no rules. "
            f"Check {option('basket')}, {option('delimiter')} and {option('item_separator')}."
        ]
    limit = max(50, _LARGE * median, p99 if len(sizes) >= 1000 else 0)
    if not (large := sizes > limit).any():
        return []
    pairs = sizes * (sizes - 1.0)
    return [
        f"Very large baskets: {int(large.sum()):,} with more than {limit:,} items, up to "
        f"{sizes.max():,}. They hold {pairs[large].sum() / pairs.sum():.0%} of all pairs of items. "
        f"To leave them out, use {option('max_basket_size', limit)}."
    ]


def _label_warnings(ranked: pl.DataFrame) -> list[str]:
    if ranked["item"].dtype != pl.String:
        return []
    name = pl.col("item").str.strip_chars()
    checks = {
        "These may not be products": name.str.contains(_NOT_A_PRODUCT),
        "These are read as items, but may stand for a missing value": name.str.to_lowercase().is_in(
            _MISSING
        ),
    }
    warnings = []
    for finding, test in checks.items():
        if len(found := ranked.filter(test).head(10)):
            each = ", ".join(
                f"{listed([item])} in {counted(count, 'basket')}" for item, count, _ in found.rows()
            )
            remedy = option("exclude", found["item"].to_list())
            warnings.append(f"{finding}: {each}. To leave them out, use {remedy}.")
    return warnings
