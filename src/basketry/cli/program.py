"""From arguments to an exit status."""

import gc
import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from basketry import __version__
from basketry.cli import interruption
from basketry.cli.commands import NAMES
from basketry.cli.destination import show
from basketry.cli.messages import say
from basketry.errors import BasketryError, nearest, on_command_line

if TYPE_CHECKING:
    from basketry.cli.frame import Command

MISTAKE = 2
CLOSED_PIPE = 141

_HELP = {"-h", "--help"}


def main() -> NoReturn:
    """Run as a process of its own, which ends without waiting for any thread."""
    interruption.watch()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Libraries make a million lasting objects as they load, and collecting among them is wasted.
    gc.set_threshold(200_000)
    # Idle threads of NumPy's linear algebra would spin on the cores that the work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    interruption.leave(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    token = on_command_line.set(True)
    try:
        _dispatch(list(arguments))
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


def named(name: str) -> "Command":
    if name not in NAMES:
        hint = nearest(name, NAMES, 1) or f" Start with one of {', '.join(NAMES)}."
        raise BasketryError(f"There is no command {name!r}.{hint}\nFor help, run: basketry --help")
    found: Command = getattr(import_module(f"basketry.cli.commands.{name}"), name)
    return found


def overview() -> str:
    width = max(map(len, NAMES))
    commands = (
        textwrap.fill(
            named(name).description.splitlines()[0],
            max(shutil.get_terminal_size().columns - 1, 40),
            initial_indent=f"  {name:{width}}  ",
            subsequent_indent=" " * (width + 4),
        )
        for name in NAMES
    )
    return "\n".join(
        [
            "usage: basketry COMMAND FILE... [OPTIONS]\n",
            "Market basket analysis: which products sell together.\n",
            "Commands:",
            *commands,
            "\nResults go to standard output, and everything else to standard error.",
            "For a command's options, run: basketry COMMAND --help",
            "For the version, run: basketry --version\n",
        ]
    )


def _dispatch(arguments: list[str]) -> None:
    first, *rest = arguments or ["help"]
    if first == "help" or first in _HELP:
        show(named(rest[0]).help() if rest else overview())
    elif first == "--version":
        show(f"basketry {__version__}\n")
    elif _HELP.isdisjoint(rest):
        named(first)(rest)
    else:
        show(named(first).help())
