"""``basketry forecast``."""

import basketry as bk
from basketry.cli.frame import ORDERS, Request, command
from basketry.errors import BasketryError, flag
from basketry.forecasting.wording import conditions
from basketry.options.forecasting import ForecastOptions, KnownOptions
from basketry.options.spark import SparkOptions


@command(
    ForecastOptions,
    KnownOptions,
    SparkOptions,
    source=f"{ORDERS} Leave it out for bounds with no data.",
)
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
        request.emit(table, above=[sentence, conditions(table.summary["max_size"], None)])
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
    request.emit(table, above=lines)
