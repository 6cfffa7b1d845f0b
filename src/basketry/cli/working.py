"""What a person sees while a command works."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from basketry.cli import messages
from basketry.options.mining import RunOptions
from basketry.runtime import progress

FIRST_RUN = "Compiling for this processor. That takes a few seconds, on the first run only."

_told = threading.Event()


@contextmanager
def working(how: RunOptions, *, quiet: bool) -> Iterator[None]:
    """Run on these threads, with one progress bar. A first run explains itself even without one."""
    if how.threads and "polars" not in sys.modules:  # Polars sizes its own pool once.
        os.environ["POLARS_MAX_THREADS"] = str(min(how.threads, os.cpu_count() or 1))
    from basketry.runtime.parallel import running

    done = threading.Event()
    if not quiet:
        threading.Thread(target=_explain_compiling, args=(done,), daemon=True).start()
    try:
        with running(how.threads, False if quiet else how.progress):
            yield
    finally:
        done.set()


def _explain_compiling(done: threading.Event) -> None:
    """On a thread of its own, since the main one may be the one that is compiling."""
    while not (done.wait(0.1) or _told.is_set()):
        if progress.compiling.depth:
            _told.set()
            messages.say(FIRST_RUN)
