"""One module for each command, holding a function of the same name."""

#: In the order of the help page.
NAMES = (
    "inspect",
    "mine",
    "itemsets",
    "show",
    "recommend",
)
