"""``forecast``: the same call as ``mine``, counting instead of listing."""

from dataclasses import replace
from typing import Any

from basketry.baskets import Baskets
from basketry.forecasting import history, tally
from basketry.forecasting.result import Forecast
from basketry.mining.calls import call, settled
from basketry.mining.summaries import float_bound, settings
from basketry.options.forecasting import ForecastOptions
from basketry.options.signatures import takes
from basketry.planning.plan import plan
from basketry.planning.ranking import ranked
from basketry.results.summary import Summary

#: There, a single job can outlast the usual limit.
_SECONDS_ON_A_CLUSTER = 600


@takes(ForecastOptions)
def forecast(baskets: Any, **options: Any) -> Forecast:
    """How many rules ``mine`` would give with these options, and with every smaller ``top_items``.

    Takes all that ``mine`` takes. ``previous`` is a list of earlier results or their Parquet
    files, which narrow the bounds. With ``exact=False`` nothing is counted. Counting stops after
    ``time_limit`` seconds (10, or 600 on Spark; None for no limit), and ``.exact`` is then None.

    >>> forecast([["tea", "jam"], ["tea", "oat"]], top_items=3)
    The top 3 items give exactly 4 rules.
    """
    with call(baskets, ForecastOptions, options) as (source, checked):
        if "time_limit" not in options and not isinstance(source, Baskets):
            checked = replace(checked, time_limit=_SECONDS_ON_A_CLUSTER)
        asked = plan(source, checked.of_mining())
        if checked.has_threshold and not checked.has_item_dial:
            # Mining by threshold alone leaves ties open, but the curve cuts between them.
            asked = replace(asked, ranking=ranked(source, checked.ties, asked.min_count))
        earlier = history.comparable(asked, checked.previous or ())
        known = (
            tally.counted(asked, checked.time_limit) if checked.exact else tally.uncounted(asked)
        )
        if known.chosen and asked.top_items and not known.plan.top_items:
            settled(asked)  # No f meets the budget, which mining refuses with the reason.
        summary = Summary(settings(known.plan), upper_bound=float_bound(known.plan))
        return Forecast(asked.budget, known, earlier, checked, summary)
