"""What all commands share: their flags, their source and their output."""

import dataclasses
import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from cyclopts import Group, Parameter

from basketry.cli.destination import Destination
from basketry.cli.flags import Flag, flags_of
from basketry.cli.working import working
from basketry.errors import BasketryError, flag
from basketry.options.mining import RunOptions
from basketry.options.output import OutputOptions
from basketry.options.reading import ReadOptions
from basketry.wording import amount

if TYPE_CHECKING:
    from basketry.baskets import Baskets
    from basketry.results.base import Result

T = TypeVar("T")
Body = Callable[["Request"], "Result | None"]

ORDERS = "The orders: files, patterns such as 'sales/*.csv', or - for standard input."


class Request:
    """What the user typed. Every option has been checked."""

    def __init__(self, files: Sequence[str], flags: dict[type, list[Flag]], parsed: dict[str, Any]):
        self.files = list(files)
        self._flags = flags
        self._given = {
            kind: {each.field.name: v for each in own if (v := each.value(parsed)) is not None}
            for kind, own in flags.items()
        }
        with self._reading_flags():
            self.options(ReadOptions)
        for kind in flags:
            self.options(kind)
        self.destination = Destination(self.options(OutputOptions))
        self.destination.protect(*files)
        self._work = ExitStack()

    def given(self, kind: type) -> dict[str, Any]:
        """The options of this dataclass that were typed, as keywords for the Python call."""
        return dict(self._given.get(kind, {}))

    def options(self, kind: type[T]) -> T:
        return kind(**self.given(kind))

    @cached_property
    def baskets(self) -> "Baskets":
        return self.read()

    def read(self, files: Sequence[str] | None = None, **changes: Any) -> "Baskets":
        """Read the source, or other files, with the reading flags, and say what was understood."""
        from basketry.reading import read

        if not (files := self.files if files is None else files):
            raise BasketryError("Name the file of orders to read, or - for standard input.")
        with self._reading_flags():
            source = files[0] if len(files) == 1 else list(files)
            baskets = read(source, **self.given(ReadOptions) | changes)
        self.destination.protect(*baskets.sources)
        sizes = f"{amount(len(baskets), 'baskets')} of {amount(baskets.n_items, 'items')}"
        self.say(f"Read {sizes}.", *(f"  {line}" for line in baskets.audit.lines()))
        return baskets

    def say(self, *lines: str) -> None:
        """Print on standard error."""
        self.destination.say(*lines)

    def emit(
        self,
        result: "Result",
        *,
        above: Sequence[str] = (),
        columns: Sequence[str] = (),
        always: Collection[str] = (),
    ) -> None:
        """Send a result where ``--format`` and ``-o`` say.

        A table has the lines ``above`` it, and as many ``columns`` as fit, which are given most
        important first. The columns in ``always`` are shown regardless.
        """
        self._work.close()
        on_screen = self.destination.path is None and sys.stdout and sys.stdout.isatty()
        with self.working(quiet=bool(on_screen)):  # A bar would be drawn over the rows.
            self.destination.emit(result, above, columns, always)

    def working(self, *, quiet: bool = False) -> ExitStack:
        """Take the threads, and show progress, until the block ends or a result is emitted."""
        how: RunOptions = next(self.options(k) for k in self._flags if issubclass(k, RunOptions))
        self._work.enter_context(working(how, quiet=quiet or self.destination.options.quiet))
        return self._work

    @contextmanager
    def _reading_flags(self) -> Iterator[None]:
        """Reading's advice must spell its flags as this command does."""
        try:
            yield
        except BasketryError as error:
            text = str(error)
            for each in self._flags.get(ReadOptions, ()):
                text = re.sub(rf"{flag(each.field.name)}(?![\w-])", each.names[0], text)
            raise type(error)(text) from None


def command(
    *kinds: type, source: str = ORDERS, reads: bool = True, emits: bool = True
) -> Callable[[Body], Callable[..., None]]:
    """Make a command of a function that takes a ``Request`` and returns the result to emit.

    Each field of the dataclasses ``kinds`` becomes a flag. ``reads`` adds the reading flags and
    ``emits`` the output flags. ``source`` is the help on the positional arguments.
    """
    flags = {kind: flags_of(kind) for kind in kinds}
    taken = [each.field.name for own in flags.values() for each in own]
    if emits:
        flags[OutputOptions] = flags_of(OutputOptions)
    if reads:
        flags[ReadOptions] = [_with_alias(each) for each in flags_of(ReadOptions, taken)]
    if "threads" not in taken:
        flags[RunOptions] = flags_of(RunOptions)

    def decorate(body: Body) -> Callable[..., None]:
        def invoke(*files: str, **parsed: Any) -> None:
            request = Request(files, flags, parsed)
            if not emits:
                body(request)
                return
            with request.working():
                result = body(request)
            if result is not None:
                request.emit(result)

        _declare(invoke, source, [each for own in flags.values() for each in own])
        invoke.__name__, invoke.__doc__ = body.__name__, body.__doc__
        return invoke

    return decorate


def _with_alias(each: Flag) -> Flag:
    """``--item-column`` works in every command, since some need ``--item`` for a product."""
    if each.names != ("--item",):
        return each
    return dataclasses.replace(each, names=("--item", "--item-column"))


def _declare(function: Any, source: str, flags: list[Flag]) -> None:
    """Give the function the signature from which Cyclopts makes its parser and its help."""
    titles = {OutputOptions: "Output", ReadOptions: "Reading", RunOptions: "Running"}
    groups = {
        title: Group(title, sort_key=place)
        for place, title in enumerate(("Input", "Options", *titles.values()))
    }
    files = Annotated[str, Parameter("FILE", help=source, group=groups["Input"])]
    parameters = [inspect.Parameter("files", inspect.Parameter.VAR_POSITIONAL, annotation=files)]
    for each in {each.key: each for each in flags}.values():
        parameters += each.parameters(groups[titles.get(each.owner, "Options")])
    function.__signature__ = inspect.Signature(parameters)
    function.__annotations__ = {each.name: each.annotation for each in parameters}
