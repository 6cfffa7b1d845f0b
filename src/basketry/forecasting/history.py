"""What earlier runs prove about another. A run that is not comparable is refused."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from basketry import bounds
from basketry.errors import BasketryError, option
from basketry.forecasting.fingerprint import fingerprint
from basketry.planning.plan import NAMING, Plan
from basketry.results.rules import Rules

_READ_ALIKE = "Mine the same data, read with the same options"


class Earlier(NamedTuple):
    """The rules that a number of watched items gave, at one threshold for sets."""

    items: int
    min_count: int
    rules: int


def narrowed(plan: Plan, runs: Sequence[Earlier], lower: int, upper: int) -> tuple[int, int]:
    """The paper's (20) and the lower bounds, each taken only from the runs that prove it.

    A lower threshold can only add rules. So a run at a higher threshold than the plan's gives no
    upper bound, and one at a lower threshold gives no lower bound.
    """

    @cache
    def most(items: int) -> int:
        return bounds.rules(items, plan.max_size, min_size=plan.min_size, **plan.sides)

    for run in runs:
        low, high = bounds.between(plan.n_watched(), {run.items: run.rules}, most)
        if run.min_count >= plan.min_count:
            lower = max(lower, low)
        if run.min_count <= plan.min_count:
            upper = min(upper, high)
    return lower, upper


def comparable(plan: Plan, previous: Sequence[Any]) -> list[Earlier]:
    """The runs behind these results or files, once each is shown to be like the plan."""
    ours = cache(lambda: fingerprint(plan.baskets, plan.options.ties))
    runs = []
    for number, given in enumerate(previous, 1):
        is_file = isinstance(given, str | os.PathLike)
        result = import_module("basketry.output").load(given) if is_file else given
        for reason in _objections(plan, result, ours):
            which = repr(os.fspath(given)) if is_file else f"Run {number}"
            raise BasketryError(
                f"{which} in {option('previous')} cannot bound this forecast: {reason}, "
                "or leave it out."
            )
        summary = result.summary
        runs.append(Earlier(summary["watched_items"], summary["min_count"], len(result)))
    return runs


def _objections(plan: Plan, result: Any, ours: Callable[[], str | None]) -> Iterator[str]:
    """Each reason with its fix. A check may rely on those before it having passed."""
    as_mined = "Pass the rules as mine gave them"
    if not isinstance(result, Rules):
        yield f"it is {type(result).__name__}, not Rules. Pass what mine gave, or its Parquet file"
    summary = result.summary
    if "from_itemsets" in summary or "watched_items" not in summary:
        yield f"its rules were not mined directly from baskets. {as_mined}"
    if "k" in summary["options"]:
        yield f"it holds only the best {summary['options']['k']:,} rules. {as_mined}"
    if "measured_on" in summary.get("narrowed", ()):
        yield f"its rules were measured again on other baskets. {as_mined}"
    if len(result) != summary["rules"]:
        yield f"it was cut to {len(result):,} of its {summary['rules']:,} rules. {as_mined}"
    if plan.options.kind in ("closed", "maximal"):
        yield f"which sets are {plan.options.kind} changes with the items watched. Use all sets"
    if (summary["baskets"], summary["items"]) != (len(plan.baskets), len(plan.baskets.labels)):
        yield (
            f"it is of other baskets ({summary['baskets']:,} with {summary['items']:,} items, "
            f"not {len(plan.baskets):,} with {len(plan.baskets.labels):,}). {_READ_ALIKE}"
        )
    yield from _other_options(plan, summary)
    if result.baskets is not plan.baskets:
        saved = result.saved.fingerprint if result.saved else None
        yield from _other_baskets(saved or fingerprint(result.baskets, plan.options.ties), ours())


def _other_options(plan: Plan, summary: Any) -> Iterator[str]:
    given = summary["options"]
    pairs = {
        "kind": (summary["kind"], plan.options.kind),
        "ties": (given.get("ties", "label"), plan.options.ties),
        "min_size": (summary["min_size"], plan.min_size),
        "max_size": (summary["max_size"], plan.max_size),
    }
    for name in *plan.sides, "min_confidence", "min_lift":
        pairs[name] = given.get(name) or None, getattr(plan.options, name) or None
    if plan.fixed_count is not None and given.get("min_count") != "item":
        pairs["min_count"] = summary["min_count"], plan.min_count
    for name in NAMING:
        codes = plan.baskets.codes_of(given.get(name, ()), skip_unknown=True)
        if set(codes) != set(plan.named.get(name, ())):
            pairs[name] = given.get(name), getattr(plan.options, name)
    for name, both in pairs.items():
        if both[0] != both[1]:
            then, now = (f"no {option(name)}" if v is None else option(name, v) for v in both)
            yield f"it had {then}, where this has {now}. Use the same options"


def _other_baskets(theirs: str | None, ours: str | None) -> Iterator[str]:
    if theirs is None or ours is None:
        yield "nothing shows that it is of the same baskets. Mine and save it again"
    elif theirs.partition("/")[0] != ours.partition("/")[0]:
        yield f"it is of other baskets, although there are as many. {_READ_ALIKE}"
    elif theirs != ours:
        yield (
            "its rows were in another order, which settles ties differently. "
            f"Use {option('ties', 'label')} for both"
        )
