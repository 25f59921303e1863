"""The fields of a record: the one that holds its text, and those that --keep-fields shows beside it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from typing import Any

from wordcompany.builder.read.raw.entities import unescaped

type Record = Mapping[str, Any]
type Values = dict[str, str]
ALL = "all"
DEFAULT_FIELD = "text"
NO_FIELD = "there is no field"
_MISSING = object()
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")


def named(names: Iterable[str], field: str) -> str | None:
    """Return the one of `names` that is `field` in any letter case, or None."""
    alike = [name for name in names if name.strip().casefold() == field.strip().casefold()]
    return field if field in alike else next(iter(alike), None)


def no_field(field: str, names: Iterable[str]) -> str:
    listed_names = ", ".join(repr(name[:30]) for name in list(names)[:12])
    return f"{NO_FIELD} {field!r}, only {listed_names or 'an empty record'}; choose one with --text-field"


def has_field(record: Any, field: str) -> bool:
    return _look_up(record, field) is not _MISSING


def text_of(record: Record, field: str) -> str:
    """Return the text in a record's field; a list of texts gives a line each. A ValueError says why there is none."""
    value = record[field] if field in record else _look_up(record, field)
    if isinstance(value, str):
        return value
    if value is _MISSING:
        raise ValueError(no_field(field, record))
    lines = [line for line in (value if isinstance(value, list) else [value]) if not _is_blank(line)]
    if not all(isinstance(line, str) for line in lines):
        raise ValueError(f"the field {field!r} does not hold text")
    return "\n".join(lines)


def values_of(record: Record, kept: Sequence[str], text_field: str = "") -> Values:
    """Return, as text, the values of the `kept` fields that a record has. ALL stands for every field but the text's."""
    values: Values = {}
    if ALL in kept:
        _flatten(record, "", text_field.strip().casefold(), values)
    for field in kept:
        if field != ALL and (value := record[field] if field in record else _look_up(record, field)) is not _MISSING:
            name = named(values, field) if ALL in kept else None
            values[name or field] = _as_text(value)
    return values


def attributes_of(tag: str) -> Values:
    return {name: unescaped("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def _flatten(record: Record, prefix: str, left_out: str, values: Values) -> None:
    """Add a record's fields to `values`, and those of the records inside it under names with dots."""
    for key, value in record.items():
        name = prefix + key.strip()
        if not name or name.casefold() == left_out:  # pandas saves its row numbers under no heading
            continue
        if not isinstance(value, str) and (nested := _records_in(value)):
            for item in nested:
                _flatten(item, name + ".", left_out, values)
        else:
            values[name] = f"{values[name]}, {_as_text(value)}" if name in values else _as_text(value)


def _records_in(value: Any) -> list[Record]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _look_up(record: Any, field: str) -> Any:
    """Return a field's value, or _MISSING. A dot leads into a nested record, or into each of a list of them."""
    if not isinstance(record, Mapping):
        return _MISSING
    if (key := field if field in record else named(record, field)) is not None:
        return record[key]
    outer, _, inner = field.partition(".")
    nested = _look_up(record, outer) if inner else _MISSING
    if not isinstance(nested, list):
        return _look_up(nested, inner)
    inner_values = [value for item in nested if (value := _look_up(item, inner)) is not _MISSING]
    return inner_values if inner_values or not nested else _MISSING


def _is_blank(value: Any) -> bool:
    return value is None or value != value  # pandas writes a missing value as NaN


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if _is_blank(value):
        return ""
    if isinstance(value, datetime) and value.time() == time.min:  # a table has no other way to hold a day
        return value.date().isoformat()
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {_as_text(inner)}" for name, inner in value.items())
    if isinstance(value, float) and value.is_integer():  # beside a NaN, a column of years becomes 1990.0
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value).strip()
