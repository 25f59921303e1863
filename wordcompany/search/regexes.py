"""Runs a user's regular expression with the Rust engine inside pydantic, which never backtracks."""

import re
from collections.abc import Callable

from pydantic_core import SchemaError, SchemaValidator, core_schema

from wordcompany.interruption import checkpoint
from wordcompany.search.pattern import bad_pattern

type Sieve = Callable[[list[str]], list[str | None]]
"""A sieve puts None in the place of each string that does not match."""

_SPECIAL = r"\\.+*?()|\[\]{}^$"
_PLAIN = rf'(?:[^{_SPECIAL}]|\\[{_SPECIAL}"\'-])'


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
    _validator(regex, position)  # alone, so that an error points into it, and a stray bracket closes none of ours
    return _validator(f"^(?{'i' * ignore_case}:{regex})$", position).validate_python


def _validator(regex: str, position: int) -> SchemaValidator:
    checkpoint()
    matching = core_schema.str_schema(pattern=regex, regex_engine="rust-regex")
    or_none = core_schema.with_default_schema(matching, default=None, on_error="default")
    try:
        return SchemaValidator(core_schema.list_schema(or_none))
    except SchemaError as error:
        report = str(error)
    if "size limit" in report:
        raise bad_pattern(position, "this regular expression is too large: repeat its parts fewer times")
    # The engine quotes the expression, marks the fault with carets on the next line, and ends with the cause.
    *lines, cause = report.splitlines()
    quoted, carets = lines[-2:] if len(lines) > 1 else ("", "")
    offset = max(0, carets.find("^") - quoted.find(regex))
    raise bad_pattern(position + offset, f"the regular expression is not valid: {cause.partition('error: ')[2]}")
