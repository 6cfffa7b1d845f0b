"""Show a call's options to ``help`` and to a notebook's completion."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_LAST = "threads", "progress"


def takes(kind: type) -> Callable[[F], F]:
    """List the fields of an options class in the signature, before the function's ``**options``."""

    def describe(function: F) -> F:
        signature = inspect.signature(function)
        *named, rest = signature.parameters.values()
        listed = [
            inspect.Parameter(field.name, inspect.Parameter.KEYWORD_ONLY, default=field.default)
            for field in sorted(dataclasses.fields(kind), key=lambda f: f.name in _LAST)
            if field.name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=[*named, *listed, rest])  # type: ignore[attr-defined]
        return function

    return describe
