"""``basketry mine``."""

from typing import TYPE_CHECKING

import basketry as bk
from basketry.cli.frame import Request, command
from basketry.options.mining import RuleOptions

if TYPE_CHECKING:
    from basketry.results.base import Result


@command(RuleOptions)
def mine(request: Request) -> "Result":
    """Find every rule that meets the options."""
    return bk.mine(request.baskets, **request.given(RuleOptions)).sort("leverage")
