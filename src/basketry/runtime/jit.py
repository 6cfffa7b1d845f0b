"""The one place where Python functions become compiled kernels.

Kernels release the GIL and never allocate: callers pass in every array. That keeps them safe on
a thread pool, quick to compile and free of reference counting.
"""

import functools
import hashlib
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import overload

from basketry.runtime import progress
from basketry.runtime.machine_code import MachineCode

F = TypeVar("F", bound=Callable[..., Any])

FLAGS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_steps: set[Callable[..., Any]] = set()


def kernel(function: F) -> F:
    """Compile ``function`` when Python first calls it, and keep the machine code on disk."""
    compiled = numba.njit(function, nogil=True, **FLAGS)
    module = function.__module__
    source = functools.partial(_source_digest, module)
    compiled._cache = MachineCode(f"{module}.{function.__name__}", source)
    return cast(F, compiled)


def step(function: F) -> F:
    """Compile ``function`` as a part of the kernels that call it."""
    return implements(function, None)(function)


def view(function: F) -> F:
    """A step that returns an array. Without reference counts that works only if it is pasted in."""
    return cast(F, numba.njit(function, inline="always", **FLAGS))


def implements(generic: Callable[..., Any], state: type | None) -> Callable[[F], F]:
    """Compile a function as ``generic``, wherever the first argument is this named tuple."""

    def register(function: F) -> F:
        def choose(*types: Any) -> F | None:
            return function if state is None or types[0].instance_class is state else None

        # Unlike njit, an overload is not compiled again for each constant that it is called with.
        options = {"forceinline": True, "no_cpython_wrapper": True, **FLAGS}
        overload(generic, jit_options=options, strict=False)(choose)
        _steps.add(generic)
        return function

    return register


@functools.cache
def _source_digest(module: str) -> bytes:
    """Changes with any source that the module's kernels can reach."""
    digest = hashlib.sha256()
    for name in sorted(_reachable(module, {__name__})):
        home = sys.modules[name]
        digest.update(home.__loader__.get_data(home.__file__))  # type: ignore[union-attr]
    return digest.digest()


def _reachable(module: str, found: set[str]) -> set[str]:
    """The module, and those from which it imports compiled functions, directly or not."""
    found.add(module)
    for value in list(vars(sys.modules[module]).values()):
        home = getattr(value, "__module__", "")
        compiled = type(value).__module__.startswith("numba") or (
            isinstance(value, FunctionType) and value in _steps
        )
        if compiled and home.startswith("basketry.") and home not in found:
            _reachable(home, found)
    return found


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Tells the progress display about the pause that a first run brings."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("basketry."):
            progress.compiling.enter()

    def on_end(self, ended: Any) -> None:
        if ended.data["dispatcher"].py_func.__module__.startswith("basketry."):
            progress.compiling.leave()


event.register("numba:compile", _CompileListener())
