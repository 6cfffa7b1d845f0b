"""``basketry across``."""

import basketry as bk
from basketry.cli.frame import Request, command
from basketry.cli.selection import Selection
from basketry.options.hierarchies import AcrossOptions
from basketry.options.results import SignificanceOptions
from basketry.options.selection import PruningOptions, ViewOptions


@command(AcrossOptions, PruningOptions, SignificanceOptions, ViewOptions, limits=True)
def across(request: Request) -> None:
    """Mine items and their categories at once, without rules from an item to its own category.

    Examples:
      basketry across orders.csv --level category --top-items 60
      basketry across orders.csv --level category --level department --min-count 50 --max-size 2
    """
    selection = Selection(request, "rules")
    rules = bk.across_levels(request.baskets, **request.given(AcrossOptions))
    selection.emit(rules, "leverage")
