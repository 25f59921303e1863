"""Numba's types as plain JSON values, so that a kernel's signature can be stored and compared."""

from pkgutil import resolve_name
from typing import Any

from numba.core import types
from numba.core.types.containers import BaseNamedTuple, BaseTuple


def describe(kind: Any) -> Any:
    """Return a string for a number or an array, a list for a tuple, and a dict for a named tuple."""
    if isinstance(kind, types.Array):
        flags = ["readonly"] * (not kind.mutable) + ["unaligned"] * (not kind.aligned)
        return " ".join([str(kind.dtype), f"{kind.ndim}d", kind.layout, *flags])
    if isinstance(kind, BaseNamedTuple):
        name = f"{kind.instance_class.__module__}:{kind.instance_class.__qualname__}"
        return {name: dict(zip(kind.fields, map(describe, kind), strict=True))}
    if isinstance(kind, BaseTuple):
        return list(map(describe, kind))
    return str(kind)


def restore(description: Any) -> Any:
    """Return the type that `describe` was given."""
    if isinstance(description, list):
        return BaseTuple.from_types(list(map(restore, description)))
    if isinstance(description, dict):
        [(name, fields)] = description.items()
        return BaseTuple.from_types(list(map(restore, fields.values())), resolve_name(name))
    name, *array = description.split()
    scalar = types.boolean if name == "bool" else getattr(types, name)
    if not array:
        return scalar
    dimensions, layout, *flags = array
    return types.Array(scalar, int(dimensions[:-1]), layout, "readonly" in flags, aligned="unaligned" not in flags)
