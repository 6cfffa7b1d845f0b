"""What ``mine`` and ``itemsets`` share."""

from collections.abc import Callable
from typing import Any

import basketry as bk
from basketry.cli.request import Request
from basketry.cli.selection import Selection
from basketry.errors import TooManyResults
from basketry.options.mining import ItemsetOptions, RuleOptions
from basketry.output.headline import headline


def mine_and_emit(request: Request, noun: str, by: str) -> None:
    """Emit the rules or the itemsets. Those that memory cannot hold can still go to Parquet."""
    selection, path = Selection(request, noun), request.destination.path
    options = request.given(RuleOptions if noun == "rules" else ItemsetOptions)
    baskets = request.baskets
    try:
        result = (bk.mine if noun == "rules" else bk.itemsets)(baskets, **options)
    except TooManyResults as error:
        if not (path and path.suffix.lower() == ".parquet" and selection.is_empty):
            raise
        refusal = str(error)
    else:
        selection.emit(result, by)
        return
    request.say(f"Memory cannot hold these {noun}. If the disk can, they are written unsorted.")
    write: Callable[..., Any] = bk.write_rules if noun == "rules" else bk.write_itemsets
    try:
        summary = write(baskets, path, **options)
    except TooManyResults as error:  # The first refusal names options that fit.
        raise TooManyResults("\n".join(dict.fromkeys([refusal, str(error)]))) from None
    request.say(*headline(noun, summary[noun], summary))
    request.destination.wrote(summary[noun], noun)
