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
GRACE_SECONDS = 0.6


def watch() -> None:
    """Make Ctrl-C, and a polite kill, end the process within a second and leave no partial file."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach(), warn_on_full_buffer=False)
    signal.signal(signal.SIGTERM, lambda number, _: _abandon(128 + number))
    threading.Thread(target=_enforce, args=(listener,), daemon=True).start()


def leave(status: int) -> NoReturn:
    """Exit without joining threads, one of which may be compiling, or unloading libraries."""
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    _abandon(status)


def _enforce(listener: socket.socket) -> None:
    while (number := listener.recv(1)[0]) not in (signal.SIGINT, signal.SIGTERM):
        pass
    time.sleep(GRACE_SECONDS)
    _abandon(128 + number)


def _abandon(status: int) -> NoReturn:
    files.discard_unfinished()
    os._exit(status)
