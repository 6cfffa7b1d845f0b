"""The errors that users see, and the wording that they share."""

import difflib
import math
import shlex
from collections.abc import Iterable
from contextvars import ContextVar
from importlib import import_module
from types import ModuleType

#: Set by the command line, so that advice can be pasted where the user is typing.
on_command_line: ContextVar[bool] = ContextVar("on_command_line", default=False)


class BasketryError(Exception):
    """Bad input or options. The message names the cause and the fix."""


class TooManyResults(BasketryError):
    """The request is valid, but its result cannot be held."""


def flag(name: str, value: object = ...) -> str:
    """An option as the command line spells it: ``--top-items 50``."""
    dashed = name.replace("_", "-")
    if value is False:
        return f"--no-{dashed}"
    if value is ... or value is True:
        return f"--{dashed}"
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"--{dashed} {shlex.quote(str(each))}" for each in values)


def option(name: str, value: object = ...) -> str:
    """An option as the caller would type it: ``top_items=50`` or ``--top-items 50``."""
    if on_command_line.get():
        return flag(name, value)
    return name if value is ... else f"{name}={value!r}"


def options(**values: object) -> str:
    """Several options, ready to paste."""
    separator = " " if on_command_line.get() else ", "
    return separator.join(option(name, value) for name, value in values.items())


def nearest(wanted: object, known: Iterable[object], n: int = 5) -> str:
    """A sentence that offers the known names most like ``wanted``, or nothing."""
    by_text = {str(name).casefold(): name for name in known}
    text = str(wanted).casefold()
    partial = sorted((name for name in by_text if text in name), key=len)
    close = difflib.get_close_matches(text, by_text, n, cutoff=0.5)
    best = list(dict.fromkeys(partial[:n] + close))[:n]
    return f" Did you mean {', '.join(repr(by_text[name]) for name in best)}?" if best else ""


def readable(number: int) -> str:
    """A count for people. Bounds can have thousands of digits, so long ones are rounded."""
    if number < 10**21:
        return f"{number:,}"
    exponent, fraction = divmod(math.log10(number), 1)
    return f"about {math.floor(10**fraction * 100) / 100:.2f}e{int(exponent)}"


def require(module: str, extra: str) -> ModuleType:
    """Import an optional library, or name the command that installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise BasketryError(
            f"This needs {error.name}, which is not installed. "
            f"Install it with: pip install 'basketry[{extra}]'"
        ) from None
