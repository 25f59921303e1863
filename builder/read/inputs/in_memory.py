"""Records that a program hands to `build`, as an iterable or a pandas DataFrame."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

import numpy as np

from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.fields import Record
from wordcompany.errors import InputError

IN_MEMORY = "records"
"""The format of such records, and the name that they have in place of a file's."""


def locations_or_records(inputs: Any) -> list[str] | Source:
    """Return the paths and URLs among `inputs`, or else a source of its records, of which only the first is taken."""
    if isinstance(inputs, str | os.PathLike):
        return [os.fspath(inputs)]
    if isinstance(inputs, Mapping) or not isinstance(inputs, Iterable):
        raise InputError(f"the inputs must be paths, a list of records or a DataFrame, not a {type(inputs).__name__}")
    items = _rows(inputs) if hasattr(inputs, "itertuples") else iter(inputs)
    first = list(islice(items, 1))
    if not first:
        raise InputError("there is nothing to read: the inputs are empty")
    if not isinstance(first[0], str | os.PathLike):
        return Source(IN_MEMORY, IN_MEMORY, format=IN_MEMORY, records=_records(chain(first, items)))
    paths: list[Any] = [*first, *items]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputError("the inputs mix paths with other things: give only paths, or only records")
    return list(map(os.fspath, paths))


def _rows(frame: Any) -> Iterator[Record]:
    """Yield the rows of a DataFrame. An index that has a name counts as a column."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    names = list(frame.columns)
    if len(set(names)) < len(names):
        raise InputError(f"more than one column is called {max(names, key=names.count)!r}")
    return (dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def _records(items: Iterable[Any]) -> Iterator[Record]:
    try:
        for number, item in enumerate(items, 1):
            record = item._asdict() if hasattr(item, "_asdict") else item
            if not hasattr(record, "keys"):
                kind = type(item).__name__
                raise InputError(f"record {number} is of type {kind}, not a dict such as {{'text': ..., 'year': ...}}")
            yield _plain(dict(record))
    except OSError as error:  # or it would pass for a failure to write the model
        raise InputError(f"cannot read the records: {error}") from error


def _plain(value: Any) -> Any:
    """Replace the values of NumPy and pandas by Python's own, and other sequences by lists."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return list(map(_plain, value))
    if isinstance(value, np.datetime64):
        return value.astype("datetime64[us]").item()
    if isinstance(value, np.floating):
        return float(str(value))  # a float32's 0.1 would otherwise gain digits
    if isinstance(value, np.generic):
        return value.item()
    return None if type(value).__name__ == "NAType" else value  # pandas.NA is neither equal nor unequal to itself
