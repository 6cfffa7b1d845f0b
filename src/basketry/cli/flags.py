"""The fields of an options dataclass as flags.

Flags only carry values. The dataclass checks them, so defaults and errors are those of Python.
"""

import ast
import dataclasses
import functools
import inspect
import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from cyclopts import Group, Parameter

from basketry.errors import BasketryError, flag


@dataclass(frozen=True)
class Flag:
    #: The dataclass that declares the option, and its field.
    owner: type
    field: dataclasses.Field[Any]
    #: Its spellings, the usual one first.
    names: tuple[str, ...]
    #: The types and literal values that it takes, and ``Sequence`` if it takes several.
    accepts: tuple[Any, ...]

    @property
    def key(self) -> str:
        return self.names[0].removeprefix("--").replace("-", "_")

    def parameters(self, group: Group) -> Iterator[inspect.Parameter]:
        """What Cyclopts needs to parse the flag. A flag that is left out parses as None."""
        text, default = _descriptions(self.owner).get(self.field.name, ""), self.field.default
        if self.accepts == (bool,):
            negative = () if default is False else flag(self.key, False)
            switch = Parameter(self.names, negative=negative, help=text, group=group)
            yield _keyword(self.key, bool, switch)
            return
        several = Sequence in self.accepts
        if all(isinstance(each, str) for each in self.accepts):
            text += f" One of: {' '.join(self.accepts)}"
            text += "" if "." in self.accepts else "."
        if several:
            text += " Repeat the flag for several."
        if default not in (None, dataclasses.MISSING, ()):
            text += f" Default: {default}."
        settings = Parameter(
            self.names,
            help=text,
            group=group,
            metavar=self.field.metadata.get("metavar", "N" if self._numeric else "TEXT"),
            negative=(),
            json_list=False,
        )
        yield _keyword(self.key, list[str] if several else str, settings)
        if bool in self.accepts:
            off = flag(self.key, False)
            text = f"Turn {self.names[0]} off."
            yield _keyword(
                f"no_{self.key}", bool, Parameter(off, negative=(), help=text, group=group)
            )

    def value(self, parsed: Mapping[str, Any]) -> Any:
        """What was typed, as Python would be given it, or None."""
        value = parsed.get(self.key)
        if bool in self.accepts and parsed.get(f"no_{self.key}"):
            if value is not None:
                raise BasketryError(f"Give {self.names[0]} or {flag(self.key, False)}, not both.")
            return False
        if value is None and self.field.default is self.field.default_factory:  # Both are missing.
            raise BasketryError(f"This command needs {self.names[0]}.")
        if value is None or not self._numeric:
            return value
        return [_number(each) for each in value] if isinstance(value, list) else _number(value)

    @property
    def _numeric(self) -> bool:
        """An option that takes text or an integer names something, so ``007`` stays text."""
        return float in self.accepts or (int in self.accepts and str not in self.accepts)


def flags_of(kind: type, taken: Sequence[str] = ()) -> list[Flag]:
    """A flag for each field. One whose name is ``taken`` is ``--NAME-column`` instead."""
    hints, flags = get_type_hints(kind), []
    for field in dataclasses.fields(kind):
        owner = next(base for base in kind.__mro__ if field.name in inspect.get_annotations(base))
        names = [flag(field.name), *field.metadata.get("aliases", ())]
        if field.name in taken:
            names = [f"{names[0]}-column"]
        flags.append(Flag(owner, field, tuple(names), tuple(_leaves(hints[field.name]))))
    return flags


def _keyword(name: str, kind: Any, settings: Parameter) -> inspect.Parameter:
    annotation = Annotated[kind | None, settings]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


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


def _number(text: str) -> int | float | str:
    for kind in int, float:
        with suppress(ValueError):
            return kind(text)
    return text


@functools.cache
def _descriptions(kind: type) -> dict[str, str]:
    """The docstring under each field, which Python itself does not keep."""
    tree = _syntax(kind.__module__)
    body = next(
        n for n in tree.body if isinstance(n, ast.ClassDef) and n.name == kind.__name__
    ).body
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split()).replace("``", "")
        for field, below in itertools.pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


@functools.cache
def _syntax(module: str) -> ast.Module:
    return ast.parse(Path(str(sys.modules[module].__file__)).read_bytes())
