"""Market basket analysis by number of items: which products sell together."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from basketry import bounds
from basketry.errors import BasketryError, TooManyResults

if TYPE_CHECKING:
    from basketry.baskets import Baskets
    from basketry.forecasting.result import Forecast
    from basketry.hierarchies.across import across_levels
    from basketry.insights.backtest import backtest
    from basketry.insights.bundles import bundles
    from basketry.insights.compare import compare
    from basketry.insights.shortlist import shortlist
    from basketry.mining.calls import itemsets, mine
    from basketry.mining.forecasts import forecast
    from basketry.mining.top import top_rules
    from basketry.output import load
    from basketry.output.streaming import write_itemsets, write_rules
    from basketry.reading import read
    from basketry.results.itemsets import Itemsets
    from basketry.results.rules import Rules

__version__ = "0.1.0"

# Loaded on first use, so that importing the package costs no Polars, Numba or SciPy.
_HOMES = {
    "Baskets": "baskets",
    "Forecast": "forecasting.result",
    "Itemsets": "results.itemsets",
    "Rules": "results.rules",
    "across_levels": "hierarchies.across",
    "backtest": "insights.backtest",
    "bundles": "insights.bundles",
    "compare": "insights.compare",
    "shortlist": "insights.shortlist",
    "forecast": "mining.forecasts",
    "itemsets": "mining.calls",
    "load": "output",
    "mine": "mining.calls",
    "read": "reading",
    "top_rules": "mining.top",
    "write_itemsets": "output.streaming",
    "write_rules": "output.streaming",
}

__all__ = [
    "BasketryError",
    "Baskets",
    "Forecast",
    "Itemsets",
    "Rules",
    "TooManyResults",
    "across_levels",
    "backtest",
    "bounds",
    "bundles",
    "compare",
    "forecast",
    "itemsets",
    "load",
    "mine",
    "read",
    "shortlist",
    "top_rules",
    "write_itemsets",
    "write_rules",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'basketry' has no attribute {name!r}")
    return getattr(import_module(f"basketry.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
