"""End the process promptly, whatever its threads are doing."""

import atexit
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

from basketry.output import files

INTERRUPTED = 128 + signal.SIGINT
#: How long the main thread has to unwind by itself. It cannot while it is inside a library.
GRACE_SECONDS = 0.4

_ENDING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SHOW_CURSOR = b"\x1b[?25h\n"
_received: list[int] = []


def watch() -> None:
    """Make Ctrl-C, a polite kill or a closed terminal end the process within a second."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach(), warn_on_full_buffer=False)
    for number in _ENDING:
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _unwind)
    threading.Thread(target=_enforce, args=(listener,), daemon=True).start()


def leave(status: int) -> NoReturn:
    """Exit without joining threads, one of which may be compiling, or unloading libraries."""
    with suppress(KeyboardInterrupt):
        atexit._run_exitfuncs()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
    _abandon(128 + _received[0] if _received else status)


def _unwind(number: int, _frame: object) -> None:
    _received.append(number)
    # A library that is interrupted may raise an error of its own, or swallow ours and print it.
    sys.unraisablehook = lambda _: None
    threading.excepthook = lambda _: None
    sys.excepthook = lambda *_: leave(INTERRUPTED)
    raise KeyboardInterrupt


def _enforce(listener: socket.socket) -> None:
    while (number := listener.recv(1)[0]) not in _ENDING:
        pass
    time.sleep(GRACE_SECONDS)
    if os.isatty(2):  # The progress bar had no chance to.
        with suppress(OSError):
            os.write(2, _SHOW_CURSOR)
    _abandon(128 + number)


def _abandon(status: int) -> NoReturn:
    files.discard_unfinished()
    os._exit(status)
