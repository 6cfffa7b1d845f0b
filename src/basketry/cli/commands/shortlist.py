"""``basketry shortlist``."""

import basketry as bk
from basketry.cli.frame import Request, command
from basketry.options.insights import ShortlistOptions
from basketry.wording import amount


@command(ShortlistOptions)
def shortlist(request: Request) -> None:
    """List what sells together beyond chance, in words. It needs no option.

    Examples:
      basketry shortlist orders.csv
      basketry shortlist orders.csv --item pasta
      basketry shortlist orders.csv --beyond category -o findings.xlsx
    """
    from basketry.insights.common import in_words

    found = bk.shortlist(request.baskets, **request.given(ShortlistOptions))
    summary, above = found.summary, []
    if matched := summary.get("matched"):
        above.append(f"What sells with {in_words(matched, 4)}.")
    if len(found) < summary["significant"]:
        above.append(
            f"The best {len(found):,} of {amount(summary['significant'], 'findings')} beyond "
            "chance, with a few from each family first."
        )
    columns = "sentence", "excess", "revenue", "family"
    request.emit(found, above=above, columns=columns)
