"""What a person sees while a command works."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from basketry.cli import messages
from basketry.options.mining import RunOptions
from basketry.runtime import progress

FIRST_RUN = "Compiling for this processor. That takes a few seconds, on the first run only."


@contextmanager
def working(how: RunOptions, *, quiet: bool) -> Iterator[None]:
    """Run on these threads, with one progress bar. A first run explains itself even without one."""
    if how.threads and "polars" not in sys.modules:  # Polars sizes its own pool once.
        os.environ["POLARS_MAX_THREADS"] = str(how.threads)
    from basketry.runtime.parallel import running

    with ExitStack() as stack:
        stack.enter_context(running(how.threads, False if quiet else how.progress))
        if not quiet:
            stack.enter_context(progress.observed(_first_run_notice()))
        yield


def _first_run_notice() -> progress.Observer:
    unsaid = [FIRST_RUN]

    def observe(stage: str, _done: float | None) -> None:
        if stage == progress.COMPILING and unsaid:
            messages.say(unsaid.pop())

    return observe
