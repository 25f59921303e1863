"""A digest of everything that goes into a kernel's machine code.

Numba copies a kernel's callees and the constants that it reads into its machine code, but its own cache looks only at
the kernel's file. This digest follows them into other files.
"""

import hashlib
import inspect
from collections.abc import Iterator
from enum import EnumType
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

import numpy as np

_PACKAGE = __name__.partition(".")[0]


def fingerprint(function: Any) -> str:
    digest = hashlib.sha256()
    for part in _parts(function, names=[], seen=set()):
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()


def used_globals(function: Any) -> dict[str, Any]:
    """Return the globals that a function names, with any lazy import carried out."""
    used = {name: function.__globals__[name] for name in _names(function.__code__) if name in function.__globals__}
    return {name: value.resolve() if isinstance(value, LazyImportType) else value for name, value in used.items()}


def _names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in some code, and in the functions that it defines."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _parts(value: Any, names: list[str], seen: set[FunctionType]) -> Iterator[Any]:
    """Yield what identifies a value. `names` are the attributes that the code may take from a module."""
    match inspect.unwrap(value) if callable(value) else value:
        case FunctionType() as function if _is_ours(function.__module__):
            yield from _function_parts(function, seen)
        case CodeType() as code:
            yield code.co_code, code.co_names, code.co_varnames, code.co_exceptiontable
            yield from _parts(code.co_consts, names, seen)
        case ModuleType() as module if _is_ours(module.__name__):
            yield from _parts([vars(module).get(name) for name in names], [], seen)
        case ModuleType() as module:
            yield module.__name__
        case EnumType() as enumeration:
            yield list(enumeration)  # the repr of a member has its name and its value
        case np.ndarray() as array:
            yield array.dtype, array.shape
            yield array.tobytes()
        case tuple() | list() as items:
            yield getattr(items, "_fields", None), len(items)
            for item in items:
                yield from _parts(item, names, seen)
        case set() | frozenset() as items:
            yield sorted(map(repr, items))
        case dict() as mapping:
            yield from _parts(list(mapping.items()), names, seen)
        case named if hasattr(named, "__qualname__"):  # a class, or another library's function
            yield named.__module__, named.__qualname__
            yield getattr(named, "_fields", None), getattr(named, "_field_defaults", None)
        case constant:
            yield constant


def _function_parts(function: FunctionType, seen: set[FunctionType]) -> Iterator[Any]:
    yield function.__module__, function.__qualname__
    if function in seen:
        return
    seen.add(function)
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    options = vars(function)
    inputs = [function.__code__, function.__defaults__, options, closure, used_globals(function)]
    yield from _parts(inputs, list(_names(function.__code__)), seen)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == _PACKAGE
