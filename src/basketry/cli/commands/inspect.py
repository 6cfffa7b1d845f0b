"""``basketry inspect``."""

from basketry.cli.frame import Request, command
from basketry.wording import amount


@command()
def inspect(request: Request) -> None:
    """Show how a file is read, its top items, and what may distort results.

    Examples:
      basketry inspect orders.csv
      basketry inspect orders.csv -o items.xlsx
    """
    baskets = request.read(silently=request.destination.is_table)

    from basketry.reading import inspection
    from basketry.results.summary import Summary
    from basketry.results.table import Table

    found = inspection.inspect(baskets, top=None)
    sizes = found.sizes
    lines = [
        f"Items in a basket: median {sizes['median']:,}, mean {sizes['mean']:,.1f}, from "
        f"{sizes['min']:,} to {sizes['max']:,}. 99% of baskets have at most {sizes['p99']:,}.",
        *found.warnings,
    ]
    if request.destination.is_table:
        heading = f"{amount(len(baskets), 'baskets')} of {amount(baskets.n_items, 'items')}."
        lines = [heading, *(f"  {note}" for note in found.notes), *lines]
    summary = Summary(found.summary)
    request.emit(
        Table(noun="items", summary=summary, baskets=baskets, frame=found.top_items), above=lines
    )
