"""Runs a user's regular expression with the Rust engine inside pydantic, which never backtracks."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pydantic_core import SchemaError, SchemaValidator, core_schema

from wordcompany import limits
from wordcompany.interruption import checkpoint
from wordcompany.search.pattern import bad_pattern

_SPECIAL = r"\\.+*?()|\[\]{}^$"
_PLAIN = rf'(?:[^{_SPECIAL}]|\\[{_SPECIAL}"\'-])'
_PART = re.compile(r"\\[pPxuU]\{[^}]*\}|\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^]\\])*\]|\{(?P<times>[\d,\s]+)\}|.", re.DOTALL)


class Sieve(NamedTuple):
    sift: Callable[[list[str]], list[str | None]]
    """This puts None in the place of each string that does not match."""
    size: int
    """The time for each character grows with this, at worst."""


def escape(text: str) -> str:
    return re.sub(f"[{_SPECIAL}]", r"\\\g<0>", text)


def listed_strings(regex: str) -> list[str] | None:
    """Return the strings that an expression such as war|peace lists, or None if it does more than list some."""
    if not re.fullmatch(rf"{_PLAIN}+(?:\|{_PLAIN}+)*", regex):
        return None
    return [re.sub(r"\\(.)", r"\1", each) for each in re.findall(f"{_PLAIN}+", regex)]


def required_letters(regex: str) -> str:
    """Return some letters that every match has in a row, where that is easy to see, as in nat.* and .*ness."""
    found = None if "|" in regex else re.match(r"(?:\.[*+?]?)*+(\w+)(?![?*{])", regex)
    return found[1] if found else ""


def compile_sieve(regex: str, position: int, ignore_case: bool) -> Sieve:
    """Compile an expression that must match whole strings. `position` is where it starts in the pattern."""
    if (size := _unrolled_size(regex)) > limits.MAX_REGEX_SIZE:
        raise bad_pattern(
            position,
            f"this regular expression has more than the limit of {limits.MAX_REGEX_SIZE:,} parts, "
            "where a part with {2,5} counts as five",
        )
    _validator(regex, position)  # alone, so that an error points into it, and a stray bracket closes none of ours
    return Sieve(_validator(f"^(?{'i' * ignore_case}:{regex})$", position).validate_python, size)


def _unrolled_size(regex: str) -> int:
    """Count the characters and classes that an expression would have with its counted repetitions written out."""
    open_groups, last_size = [1], 0
    for part in _PART.finditer(regex):
        if part[0] == "(":
            open_groups.append(1)
        elif part[0] == ")" and len(open_groups) > 1:
            last_size = open_groups.pop()
            open_groups[-1] += last_size
        elif part["times"]:
            times = max([1, *map(int, re.findall(r"\d+", part["times"]))])
            open_groups[-1] += last_size * (times - 1)
            last_size *= times
        elif part[0] not in "?*+" and not part[0].isspace():
            open_groups[-1] += 1
            last_size = 1
    return sum(open_groups)


def _validator(regex: str, position: int) -> SchemaValidator:
    checkpoint()
    matching = core_schema.str_schema(pattern=regex, regex_engine="rust-regex")
    or_none = core_schema.with_default_schema(matching, default=None, on_error="default")
    try:
        return SchemaValidator(core_schema.list_schema(or_none))
    except SchemaError as error:
        report = str(error)
    if "size limit" in report:
        raise bad_pattern(
            position, "this regular expression compiles to more than the limit of 10 MB: repeat its parts fewer times"
        )
    # The engine quotes the expression, marks the fault with carets on the next line, and ends with the cause.
    *lines, cause = report.splitlines()
    quoted, carets = lines[-2:] if len(lines) > 1 else ("", "")
    offset = max(0, carets.find("^") - quoted.find(regex))
    raise bad_pattern(position + offset, f"the regular expression is not valid: {cause.partition('error: ')[2]}")
