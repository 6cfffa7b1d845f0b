"""The summary of a run: its settings, its size beside the paper's bound, and a hint if empty."""

import dataclasses

from basketry.errors import option
from basketry.options.checks import field_names
from basketry.options.mining import RunOptions
from basketry.planning.plan import Plan
from basketry.planning.run import Run
from basketry.results.summary import Summary, as_float

#: With this many items and room for this many in a set, no float can hold the bound.
_PAST_ANY_FLOAT = 1100


def summarise(run: Run, results: int) -> Summary:
    plan = run.plan
    summary = Summary(
        **settings(plan),
        algorithm=run.algorithm,
        **{plan.noun: results},
        upper_bound=float_bound(plan),
    )
    if run.levels is not None:
        summary["levels"] = run.levels
    if results == 0:
        summary["hint"] = hint(plan)
    return summary


def settings(plan: Plan) -> Summary:
    """What the options came to on these baskets, and under ``options`` those that were set."""
    unrecorded = field_names(RunOptions)
    given = {
        field.name: list(value) if isinstance(value, tuple) else value
        for field in dataclasses.fields(plan.options)
        if (value := getattr(plan.options, field.name)) != field.default
        and field.name not in unrecorded
    }
    return Summary(
        baskets=len(plan.baskets),
        items=len(plan.baskets.labels),
        top_items=plan.top_items,
        watched_items=plan.n_watched(),
        item_threshold=plan.item_threshold,
        min_count=plan.min_count,
        min_size=plan.min_size,
        max_size=plan.max_size,
        kind=plan.options.kind,
        options=given,
    )


def float_bound(plan: Plan, f: int | None = None) -> float | None:
    """The paper's bound as a float, or None, without working out one that is far too large."""
    items = plan.n_watched(f)
    sides = [limit or items for limit in plan.sides.values()]
    largest = min(items, plan.max_size or items, sum(sides))
    if largest >= _PAST_ANY_FLOAT and plan.min_size <= items // 2:
        return None
    return as_float(plan.bound(f))


def hint(plan: Plan) -> str:
    """What to change when nothing qualifies."""
    counts, needed = plan.baskets.item_counts, plan.min_size
    if len(counts) < needed:
        return f"No {plan.noun}: the baskets hold fewer than {needed} different items."
    threshold = "min_support" if plan.options.min_support is not None else "min_count"
    if plan.min_count > counts.max():
        return (
            f"No {plan.noun}: the threshold is {plan.min_count:,} baskets, and the most frequent "
            f"item is in {counts.max():,}. Lower {option(threshold)}."
        )
    lower = [threshold] if plan.min_count > 1 else []
    lower += [
        name
        for name in ("min_item_count", "min_confidence", "min_lift", "min_size")
        if getattr(plan.options, name, None)
    ]
    changes = [f"lower {option(name)}" for name in lower]
    if plan.options.top_items and plan.top_items < len(counts):
        changes.append(f"raise {option('top_items')}")
    changes += [f"widen {option(name)}" for name in plan.named]
    if not changes:
        return f"No {plan.noun}: no basket holds {needed} items. Check how the baskets were read."
    return f"No {plan.noun} meet these options. Try to {', or '.join(changes)}."
