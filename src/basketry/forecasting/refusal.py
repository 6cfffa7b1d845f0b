"""What to tell someone whose result cannot fit: how large it is, and what would fit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from basketry.errors import TooManyResults, option, options, readable
from basketry.forecasting.budget import narrowing
from basketry.forecasting.curve import count
from basketry.planning.plan import Plan
from basketry.planning.run import most_rows
from basketry.runtime.pieces import Overflow
from basketry.runtime.progress import OutOfTime, deadline

#: Advice aims at no more results than this, which take seconds to list.
_COMFORTABLE = 10_000_000
#: The time and the sets that each piece of advice may take to work out.
_SECONDS, _NODES = 0.6, 1 << 22


def refusal(plan: Plan, overflow: Overflow) -> TooManyResults:
    room = most_rows()
    exact = _quick_count(plan)
    if exact is not None and exact > room:
        size = f"{readable(exact)} {plan.noun}"
    elif plan.of_rules and not overflow.of_rules:
        size = f"at least {readable(overflow.rows)} frequent sets to make rules from"
    else:
        size = f"at least {readable(overflow.rows)} {plan.noun}"
    advice = [
        *_fewer_items(plan, min(room, _COMFORTABLE)),
        *_smaller(plan, min(room, _COMFORTABLE)),
    ]
    advice.append(f"a higher {option('min_count')}")
    if plan.options.kind == "all" and not plan.of_rules:
        advice.append(option("kind", "closed"))
    return TooManyResults(
        f"This gives {size}, and the free memory holds about {room:,}. "
        f"Nothing was cut short. Try {'; or '.join(advice)}."
    )


def _fewer_items(plan: Plan, budget: int) -> Iterator[str]:
    f, results = 0, None
    with _briefly():
        for f, results in narrowing(plan, budget, _NODES):  # noqa: B007
            pass
    if 1 < f < plan.top_items:
        # An item dial would otherwise lower the default size.
        size = {"max_size": plan.max_size or plan.n_watched(f)} if plan.max_size != 2 else {}
        yield f"{options(top_items=f, **size)}, {_giving(plan.at(f), results)}"


def _smaller(plan: Plan, budget: int) -> Iterator[str]:
    smaller = replace(plan, max_size=max(2, plan.min_size))
    if smaller.largest_size < plan.largest_size:
        results = _quick_count(smaller)
        if (smaller.bound() if results is None else results) <= budget:
            yield f"{option('max_size', smaller.max_size)}, {_giving(smaller, results)}"


def _giving(plan: Plan, results: int | None) -> str:
    number = f"at most {readable(plan.bound())}" if results is None else readable(results)
    return f"which gives {number} {plan.noun}"


def _quick_count(plan: Plan) -> int | None:
    with _briefly():
        return count(plan, _NODES)
    return None


@contextmanager
def _briefly() -> Iterator[None]:
    with suppress(OutOfTime, Overflow), deadline(_SECONDS):
        yield
