"""These are the parts of a parsed pattern. A condition is about one token, and an expression about a run of them."""

from dataclasses import dataclass
from typing import Literal

from wordcompany.errors import InvalidQueryError

type Attribute = Literal["word", "spelling", "lemma", "tag"]
"""A spelling is a word in any case."""


@dataclass(frozen=True)
class Matches:
    """An attribute matches a regular expression from end to end."""

    attribute: Attribute
    regex: str
    position: int
    """Where the regular expression starts in the pattern, counted from 0."""


@dataclass(frozen=True)
class Typed:
    """A token is a word as someone typed it, in that spelling alone or in any of its forms."""

    word: str
    any_form: bool


@dataclass(frozen=True)
class Not:
    condition: Condition


@dataclass(frozen=True)
class AllOf:
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class InOrder:
    parts: tuple[Expression, ...]


@dataclass(frozen=True)
class Either:
    parts: tuple[Expression, ...]


@dataclass(frozen=True)
class Repeated:
    part: Expression
    least: int
    most: int | None


type Condition = Matches | Typed | Not | AllOf | AnyOf
type Expression = Condition | InOrder | Either | Repeated

ANY_TOKEN = AllOf(())


def bad_pattern(position: int, cause: str) -> InvalidQueryError:
    return InvalidQueryError(f"q: at character {position + 1}, {cause}")
