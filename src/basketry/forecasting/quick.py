"""What a moment of counting can show, for advice and for checks that must not take long."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from basketry.errors import TooManyResults
from basketry.forecasting.curve import count
from basketry.forecasting.from_sets import lower_bounds
from basketry.planning.plan import Plan
from basketry.runtime.pieces import Overflow
from basketry.runtime.progress import OutOfTime, deadline

#: The time that each question may take, and the sets that it may hold at once.
SECONDS, SETS = 0.3, 1 << 21


@contextmanager
def briefly() -> Iterator[None]:
    """Give up on the work inside if it takes long, or needs much memory."""
    with suppress(OutOfTime, Overflow, TooManyResults), deadline(SECONDS):
        yield


def exact_count(plan: Plan) -> int | None:
    with briefly():
        return count(plan, SETS)
    return None


def lower_bound(plan: Plan) -> int:
    lower = 0
    with briefly():
        for lower in lower_bounds(plan, SETS):  # noqa: B007 (the last is the highest)
            pass
    return lower
