"""Listen on the loopback address, and leave no upload behind."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from basketry.app.guard import guarded
from basketry.app.routes import application
from basketry.app.uploads import Uploads
from basketry.errors import BasketryError, option
from basketry.options.app import AppOptions

LOOPBACK = "127.0.0.1"


def serve(options: AppOptions, say: Callable[[str], None]) -> None:
    """Run until Ctrl-C, a polite kill or the closing of the terminal."""
    for name in "SIGTERM", "SIGHUP", "SIGBREAK":
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with serving(options) as address:
        say(f"The app is at {address}, for this computer only. Press Ctrl-C to stop it.")
        if options.browser:  # A browser in the terminal would hold this thread until it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        forever = threading.Event()
        while not forever.wait(0.2):  # Windows sees Ctrl-C only between waits.
            pass


@contextmanager
def serving(options: AppOptions) -> Iterator[str]:
    """Serve from another thread while the block lasts, and give the address."""
    listener = _listener(options.port or 0)
    port = listener.getsockname()[1]
    with TemporaryDirectory(prefix="basketry-app-", ignore_cleanup_errors=True) as folder:
        app = guarded(application(Uploads(Path(folder).resolve()), options), port)
        config = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", proxy_headers=False
        )
        server = uvicorn.Server(config)
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{port}"
        finally:
            server.should_exit = server.force_exit = True


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        raise BasketryError(
            f"Port {port} is in use, or is not open to this user. "
            f"Choose another, or leave out {option('port')} to take any that is free."
        ) from None
