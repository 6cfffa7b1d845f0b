"""From arguments to an exit status."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from cyclopts import App, CycloptsError

from basketry import __version__
from basketry.cli import interruption
from basketry.cli.commands import NAMES
from basketry.cli.messages import say
from basketry.errors import BasketryError, on_command_line

MISTAKE = 2
CLOSED_PIPE = 141


def main() -> NoReturn:
    """Run as a process of its own, which ends without waiting for any thread."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    interruption.watch()
    interruption.leave(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    token = on_command_line.set(True)
    named = [name for name in NAMES if name in arguments[:1]]
    try:
        application(named or NAMES)(list(arguments))
    except CycloptsError as error:
        say(f"Error: {error}", f"For help, run: {' '.join(['basketry', *named, '--help'])}")
        return MISTAKE
    except BasketryError as error:
        say(*f"Error: {error}".split("\n"))
        return MISTAKE
    except MemoryError:
        say("Error: Memory ran out. Ask for fewer results, or read fewer orders.")
        return MISTAKE
    except BrokenPipeError:  # The reader, such as head, has all that it wants.
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return interruption.INTERRUPTED
    finally:
        on_command_line.reset(token)
    return 0


def application(names: Sequence[str] = NAMES) -> App:
    app = App(
        name="basketry",
        help="Market basket analysis: which products sell together.",
        help_epilogue="Results go to standard output, and everything else to standard error.",
        help_format="plaintext",
        version=__version__,
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_none",
    )
    for place, name in enumerate(names):
        function = getattr(import_module(f"basketry.cli.commands.{name}"), name)
        app.command(function, name=name, sort_key=place)
    return app
