"""How long work reports on itself, and how it is cancelled.

Work calls ``report`` several times a second, from the thread that asked for it. Each observer
hears of it, and an observer cancels the work by raising.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

#: Takes the name of the stage, and the share of it that is done where that is known.
Observer = Callable[[str, float | None], None]

QUIET_SECONDS = 0.7
COMPILING = "Compiling for this processor (first run only)"

_observers: ContextVar[tuple[Observer, ...]] = ContextVar("observers", default=())
_bar_decided: ContextVar[bool] = ContextVar("bar_decided", default=False)


class _Compiling:
    """Whether kernels are being compiled. Numba compiles under one lock, so this needs none."""

    def __init__(self) -> None:
        self.depth = 0
        self._since = self._seconds = 0.0

    def enter(self) -> None:
        if self.depth == 0:
            self._since = time.monotonic()
        self.depth += 1

    def leave(self) -> None:
        self.depth -= 1
        if self.depth == 0:
            self._seconds += time.monotonic() - self._since

    def clock(self) -> float:
        """Seconds on a clock that stands still during compilation."""
        return (self._since if self.depth else time.monotonic()) - self._seconds


compiling = _Compiling()


class OutOfTime(Exception):
    """Raised inside work that has passed its ``deadline``."""


def report(stage: str, done: float | None = None) -> None:
    if compiling.depth:
        stage, done = COMPILING, None
    for observer in _observers.get():
        observer(stage, done)


@contextmanager
def observed(observer: Observer) -> Iterator[None]:
    token = _observers.set((*_observers.get(), observer))
    try:
        yield
    finally:
        _observers.reset(token)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Stop the work inside with ``OutOfTime`` after so many seconds, not counting compilation."""
    end = compiling.clock() + seconds

    def check(_stage: str, _done: float | None) -> None:
        if compiling.clock() > end:
            raise OutOfTime

    with observed(check):
        yield


@contextmanager
def progress_bar(wanted: bool | None) -> Iterator[None]:
    """Show long work on standard error. ``None`` means: if a person is watching.

    The outermost caller decides, so one call of the user's has one bar.
    """
    with ExitStack() as stack:
        if not _bar_decided.get():
            stack.callback(_bar_decided.reset, _bar_decided.set(True))
            if _person_is_watching() if wanted is None else wanted:
                stack.enter_context(observed(_delayed_bar(stack)))
        yield


def _person_is_watching() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _delayed_bar(stack: ExitStack) -> Observer:
    """An observer that opens its bar only once the work has proved to be long."""
    started = time.monotonic()
    shown: list[Observer] = []

    def observe(stage: str, done: float | None) -> None:
        if not shown and time.monotonic() - started > QUIET_SECONDS:
            shown.append(stack.enter_context(_bar()))
        if shown:
            shown[0](stage, done)

    return observe


@contextmanager
def _bar() -> Iterator[Observer]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, soft_wrap=True)  # Keeps flags in messages fit to paste.
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)

        def update(stage: str, done: float | None) -> None:
            if (
                not (console.is_terminal or console.is_jupyter)
                and stage != bar.tasks[0].description
            ):
                console.print(stage, markup=False)
            bar.tasks[0].total = None if done is None else 1.0
            bar.update(task, description=stage, completed=min(done or 0.0, 0.999))

        yield update
