"""``basketry show``."""

from basketry.cli.frame import Request, command
from basketry.cli.selection import Selection
from basketry.errors import BasketryError
from basketry.options.results import SignificanceOptions
from basketry.options.selection import ItemFilters, PruningOptions, ViewOptions


@command(
    ItemFilters,
    PruningOptions,
    SignificanceOptions,
    ViewOptions,
    source="A result that was saved with -o FILE.parquet.",
    reads=False,
    limits=True,
)
def show(request: Request) -> None:
    """Filter, sort or convert a saved result, without mining again.

    Examples:
      basketry mine orders.csv --top-items 50 -o rules.parquet
      basketry show rules.parquet --min-lift 2 --sort confidence
      basketry show rules.parquet --limit 100 -o best.xlsx
    """
    if len(request.files) > 1:
        raise BasketryError(f"Name one saved result, not {len(request.files)} files.")
    result = request.saved()
    Selection(request, result.noun, result).emit(result, None)
