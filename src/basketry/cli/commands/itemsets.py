"""``basketry itemsets``."""

from typing import TYPE_CHECKING

import basketry as bk
from basketry.cli.frame import Request, command
from basketry.options.mining import ItemsetOptions

if TYPE_CHECKING:
    from basketry.results.base import Result


@command(ItemsetOptions)
def itemsets(request: Request) -> "Result":
    """Find every set of items that meets the options."""
    return bk.itemsets(request.baskets, **request.given(ItemsetOptions)).sort("count")
