"""``basketry forecast``."""

from dataclasses import replace
from typing import TYPE_CHECKING

import basketry as bk
from basketry.cli.frame import ORDERS, Request, command
from basketry.errors import BasketryError, flag
from basketry.forecasting.wording import conditions
from basketry.options.forecasting import ForecastOptions, KnownOptions

if TYPE_CHECKING:
    from basketry.results.table import Table


@command(ForecastOptions, KnownOptions, source=f"{ORDERS} Leave it out for bounds with no data.")
def forecast(request: Request) -> None:
    """Count the rules that each number of top items gives, before mining them.

    Examples:
      basketry forecast orders.csv --top-items 100 --min-lift 1
      basketry forecast orders.csv --max-rules 500 --min-count 20 -o curve.csv
      basketry forecast --top-items 50 --max-size 2 --known 10:82
    """
    options, known = request.options(ForecastOptions), request.options(KnownOptions).counts()
    if not request.files:
        from basketry.forecasting.no_data import from_counts

        sentence, table = from_counts(options, known)
        _emit(request, table, [sentence, conditions(table.summary["max_size"], None)])
        return
    if known:
        raise BasketryError(
            f"{flag('known')} is for when there is no data, as typed counts cannot be checked "
            f"against a file. Leave it out, or give a saved result with {flag('previous', 'FILE')}."
        )
    request.destination.protect(*options.previous or ())
    result = bk.forecast(request.baskets, **request.given(ForecastOptions))
    table = result.table(request.destination.options.rows if request.destination.is_table else None)
    summary = table.summary
    lines = [
        str(result),
        conditions(summary["max_size"], options.min_count or summary["min_count"]),
    ]
    if len(table) < summary["top_items"]:
        lines.append("Below are round numbers of items. For every number, use --format csv.")
    if (
        not options.has_item_dial
        and summary["top_items"] < summary["items"]
        and not options.has_threshold
    ):
        more = flag("top_items", summary["items"]), flag("min_count", summary["min_count"])
        lines.append(f"For all {summary['items']:,} items, add: {' '.join(more)}")
    _emit(request, table, lines)


def _emit(request: Request, table: "Table", lines: list[str]) -> None:
    if request.destination.is_table:  # Bounds are held as floats, but read best as whole numbers.
        bounds = [each for each in table.frame if each.name.endswith("_bound")]
        whole = [each.cast(int) for each in bounds if (each < 2**53).all()]
        table = replace(table, frame=table.frame.with_columns(whole))
    request.emit(table, above=lines)
