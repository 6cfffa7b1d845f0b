"""``basketry show``."""

from basketry.cli.frame import Request, command
from basketry.cli.selection import Selection
from basketry.errors import BasketryError, flag
from basketry.options.results import SignificanceOptions
from basketry.options.selection import ItemFilters, PruningOptions, ViewOptions


@command(
    ItemFilters,
    PruningOptions,
    SignificanceOptions,
    ViewOptions,
    source="A result that was saved with -o FILE.parquet. Then, to measure its rules again in "
    "them, files of orders, to which the reading flags apply.",
    limits=True,
)
def show(request: Request) -> None:
    """Filter, sort or convert a saved result, without mining again.

    Examples:
      basketry mine orders.csv --top-items 50 -o rules.parquet
      basketry show rules.parquet --min-lift 2 --sort confidence
      basketry show rules.parquet --limit 100 -o best.xlsx
      basketry show rules.parquet orders.csv --significant
    """
    result, orders = request.saved(), request.files[1:]
    selection = Selection(request, result.noun, result)
    if orders:
        if not hasattr(result, "measured_on"):
            raise BasketryError(
                f"Only rules can be measured again, not {result.noun}. Name one file."
            )
        result = result.measured_on(request.read(orders))
    elif result.noun == "rules" and selection.test == "basket_size":
        raise BasketryError(
            "The basket-size test needs the orders. Name their file after the saved rules, "
            f"or use {flag('test', 'fisher')}."
        )
    selection.emit(result, None)
