"""The fields of a record: the one that holds its text, and those that --keep-fields shows beside it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

type Record = Mapping[str, Any]
type Values = tuple[str | None, ...]
DEFAULT_FIELD = "text"
NO_FIELD = "there is no field"
_MISSING = object()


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


def values_of(record: Record, fields: Sequence[str]) -> Values:
    """Return the values of these fields as text. None stands for a field that the record lacks."""
    values = [_look_up(record, field) for field in fields]
    return tuple([None if value is _MISSING else _as_text(value) for value in values])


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
    if _is_blank(value):
        return ""
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {_as_text(inner)}" for name, inner in value.items())
    if isinstance(value, float) and value.is_integer():  # beside a NaN, a column of years becomes 1990.0
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value).strip()
