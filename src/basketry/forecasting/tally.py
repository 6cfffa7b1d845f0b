"""Count the rules of a plan for as long as allowed, and keep what is known when that ends."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from basketry.errors import option
from basketry.forecasting.budget import narrowing
from basketry.forecasting.curve import Curve, count, trace
from basketry.planning.plan import Plan
from basketry.runtime.pieces import Overflow
from basketry.runtime.progress import OutOfTime, deadline


@dataclass
class Tally:
    #: Under a budget, the plan at the largest f that is known to fit.
    plan: Plan
    #: Whether that is the f which mining would use.
    chosen: bool
    #: The number of rules at each f where it is known.
    rules: dict[int, int] = field(default_factory=dict)
    #: The plan gives at least this many.
    found: int = 0
    #: Why counting ended early, as a sentence.
    stopped: str | None = None

    @property
    def exact(self) -> int | None:
        return self.rules.get(self.plan.top_items) if self.chosen else None


def uncounted(plan: Plan) -> Tally:
    """What is known with no counting at all."""
    if plan.budget is None:
        return Tally(plan, chosen=True)
    f, _ = next(narrowing(plan, plan.budget))
    return Tally(plan.at(f), chosen=f == plan.top_items)


def counted(plan: Plan, seconds: float | None) -> Tally:
    tally = uncounted(plan)
    with _for_at_most(seconds, tally):
        if plan.budget is not None:
            for f, rules in narrowing(plan, plan.budget):
                tally.plan, tally.found = plan.at(f), rules or 0
                tally.rules = {} if rules is None else {f: rules}
            tally.chosen = True
        if plan.options.kind == "all":
            _trace(tally)
        elif tally.exact is None:
            tally.rules[tally.plan.top_items] = count(tally.plan)
    return tally


def count_each(tally: Tally, seconds: float | None) -> None:
    """Fill in the curve of a kind that has no single pass, with one count for each f."""
    with _for_at_most(seconds, tally):
        for f in range(1, tally.plan.top_items):
            tally.rules[f] = count(tally.plan.at(f))


def _trace(tally: Tally) -> None:
    curve = Curve.of(tally.plan)
    try:
        trace(tally.plan, curve)
    finally:
        tally.found = max(tally.found, curve.found)
        if curve.settled or curve.complete:
            tally.rules.update(enumerate(curve.totals()[: curve.settled + 1]))


@contextmanager
def _for_at_most(seconds: float | None, tally: Tally) -> Iterator[None]:
    try:
        with nullcontext() if seconds is None else deadline(seconds):
            yield
    except OutOfTime:
        tally.stopped = (
            f"Counting stopped at the time limit of {seconds:g} s. Raise {option('time_limit')}, "
            f"or lower {option('top_items')} or {option('max_size')}."
        )
    except Overflow:
        tally.stopped = (
            "Counting stopped, as there are too many frequent sets to go through. "
            f"Lower {option('top_items')} or {option('max_size')}, or raise {option('min_count')}."
        )
