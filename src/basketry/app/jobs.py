"""Run long work on a thread, and tell the page how it goes. Hanging up cancels it."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from typing import Any

from basketry.errors import BasketryError, on_command_line
from basketry.runtime import progress
from basketry.runtime.parallel import running

_BEAT_SECONDS = 0.2


class Cancelled(BaseException):
    """Like Ctrl-C, it passes every handler of errors."""


class Job:
    def __init__(self, work: Callable[[], Any], threads: int | None) -> None:
        self._work, self._threads = work, threads
        self._news: dict[str, Any] = {"stage": None, "done": None}
        self._cancelled = False

    async def lines(self) -> AsyncIterator[str]:
        """JSON lines: the ``stage`` and how much is ``done``, then an ``answer`` or ``error``."""
        ending: Future[dict[str, Any]] = Future()
        threading.Thread(target=lambda: ending.set_result(self._run()), daemon=True).start()
        awaited = asyncio.wrap_future(ending)
        try:
            while not (await asyncio.wait([awaited], timeout=_BEAT_SECONDS))[0]:
                yield json.dumps(self._news) + "\n"
            yield json.dumps(awaited.result()) + "\n"
        finally:
            self._cancelled = True

    def _observe(self, stage: str, done: float | None) -> None:
        if self._cancelled:
            raise Cancelled
        self._news = {"stage": stage, "done": done}

    def _run(self) -> dict[str, Any]:
        on_command_line.set(True)  # Messages name flags, which the page shows beside its fields.
        try:
            with running(self._threads, False), progress.observed(self._observe):
                return {"answer": self._work()}
        except Cancelled:
            return {"error": "Cancelled."}
        except BasketryError as error:
            return {"error": str(error)}
        except MemoryError:
            return {"error": "Memory ran out. Ask for fewer results, or read fewer orders."}
        except BaseException:  # A panic in Polars is no Exception, and the page must not wait on.
            logging.getLogger(__name__).exception("A step of the app failed.")
            return {"error": "This is a fault in basketry. The terminal has the details."}
