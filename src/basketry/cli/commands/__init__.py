"""One module for each command, holding a function of the same name."""

#: In the order of the help page.
NAMES = (
    "inspect",
    "forecast",
    "mine",
    "itemsets",
    "show",
    "shortlist",
    "bundles",
    "compare",
    "across",
    "recommend",
    "backtest",
    "study",
    "app",
)
