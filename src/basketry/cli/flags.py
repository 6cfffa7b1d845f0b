"""The fields of an options dataclass as flags.

Flags only carry values. The dataclass checks them, so defaults and errors are those of Python.
"""

import ast
import dataclasses
import functools
import inspect
import itertools
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from basketry.errors import BasketryError, flag
from basketry.options.reading import ReadOptions


class Flag(NamedTuple):
    #: The dataclass that declares the option, and its field.
    owner: type
    field: dataclasses.Field[Any]
    #: Its spellings, the usual one first.
    names: tuple[str, ...]
    #: The types and literal values that it takes, and ``Sequence`` if it takes several.
    accepts: tuple[Any, ...]

    @property
    def metavar(self) -> str | None:
        """What stands for its value in the help, or None if it is a switch."""
        if self.accepts == (bool,):
            return None
        return str(self.field.metadata.get("metavar", "N" if self._numeric else "TEXT"))

    @property
    def off(self) -> str | None:
        """The switch that turns it off, if it can be on without being asked for."""
        can_be_off = bool in self.accepts and self.field.default is not False
        return f"--no-{self.names[0][2:]}" if can_be_off else None

    @property
    def help(self) -> str:
        text, default = _descriptions(self.owner).get(self.field.name, ""), self.field.default
        if all(isinstance(each, str) for each in self.accepts):
            *others, last = (each if each[0].isalnum() else repr(each) for each in self.accepts)
            text += f" One of {', '.join(others)} or {last}."
        if Sequence in self.accepts:
            text += " Repeat the flag for several."
        if self.metavar and default not in (None, dataclasses.MISSING, ()):
            text += f" Default: {default}."
        return text

    def value(self, typed: list[Any] | None) -> Any:
        """What was typed each time that the flag was given, as Python would get it, or None."""
        if not typed:
            if self.field.default is self.field.default_factory:  # Both are missing.
                raise BasketryError(f"This command needs {self.names[0]}.")
            return None
        values = [self._converted(each) for each in typed]
        if Sequence in self.accepts:
            return values
        if False in typed and len(set(typed)) > 1:
            raise BasketryError(f"Give {self.names[0]} or {self.off}, not both.")
        if len(set(values)) > 1:
            raise BasketryError(f"{self.names[0]} is given {len(typed)} times. Keep one.")
        return values[0]

    @property
    def _numeric(self) -> bool:
        """An option that takes text or an integer names something, so ``007`` stays text."""
        return float in self.accepts or (int in self.accepts and str not in self.accepts)

    def _converted(self, typed: str | bool) -> Any:
        if isinstance(typed, bool) or self.metavar == "FILE":
            return typed
        if typed.encode(errors="replace").decode() != typed:
            raise BasketryError(
                f"The value of {self.names[0]} is not valid text. Set the terminal to UTF-8."
            )
        for kind in (int, float) if self._numeric else ():
            with suppress(ValueError):
                return kind(typed)
        return typed


def flags_of(kind: type, taken: Sequence[str] = ()) -> list[Flag]:
    """A flag for each field. One whose name is ``taken`` is ``--NAME-column`` instead."""
    hints, flags = get_type_hints(kind), []
    for field in dataclasses.fields(kind):
        owner = next(base for base in kind.__mro__ if field.name in inspect.get_annotations(base))
        names = [flag(field.name), *field.metadata.get("aliases", ())]
        if len(field.name) == 1:
            names = list(dict.fromkeys([*names, f"-{field.name}"]))
        if names[0] in taken:
            names = [f"{names[0]}-column"]
        elif kind is ReadOptions and field.name in ("basket", "item"):
            names.append(f"{names[0]}-column")  # So that one spelling works in every command.
        flags.append(Flag(owner, field, tuple(names), tuple(_leaves(hints[field.name]))))
    return flags


def _leaves(hint: Any) -> Iterator[Any]:
    origin = get_origin(hint)
    if origin is Literal:
        yield from get_args(hint)
    elif origin in (Union, UnionType, Sequence, list, tuple):
        if origin not in (Union, UnionType):
            yield Sequence
        for each in get_args(hint):
            yield from _leaves(each)
    elif hint not in (NoneType, ...):
        yield hint


@functools.cache
def _descriptions(kind: type) -> dict[str, str]:
    """The docstring under each field, which Python itself does not keep."""
    module = ast.parse(Path(str(sys.modules[kind.__module__].__file__)).read_bytes())
    classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split()).replace("``", "")
        for field, below in itertools.pairwise(classes[kind.__name__].body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }
