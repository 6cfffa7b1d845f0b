"""``basketry itemsets``."""

from basketry.cli.frame import Request, command
from basketry.cli.mining import mine_and_emit
from basketry.options.mining import ItemsetOptions
from basketry.options.selection import ViewOptions
from basketry.options.spark import SparkOptions


@command(ItemsetOptions, ViewOptions, SparkOptions, limits=True)
def itemsets(request: Request) -> None:
    """Find every set of items that meets the options, most frequent first.

    Examples:
      basketry itemsets orders.csv --top-items 50 --max-size 3
      basketry itemsets orders.csv --min-support 1% --kind closed -o sets.csv
    """
    mine_and_emit(request, "itemsets", by="count")
