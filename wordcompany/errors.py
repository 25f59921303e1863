"""The one tree of exceptions, and the problem document that carries them over HTTP."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

Reason = Literal["never seen", "too rare", "rare or absent", "stop word", "no contexts", "not a term"]


class Problem(BaseModel):
    """What went wrong, in the form of RFC 9457."""

    model_config = ConfigDict(defer_build=True)

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    word: str | None = Field(default=None, description="The word that has no usable row.")
    reason: Reason | None = None
    suggestions: list[str] | None = Field(default=None, description="Known words with a similar spelling.")

    @classmethod
    def of(cls, status: int, detail: str) -> Self:
        """The title of a problem of type about:blank is HTTP's phrase for its status."""
        return cls(title=HTTPStatus(status).phrase, status=status, detail=detail)

    def sentence(self) -> str:
        """Return the detail and any suggestions, as one line for a person to read."""
        suggestions = ", ".join(map(repr, self.suggestions or []))
        return f"{self.detail}; did you mean {suggestions}?" if suggestions else self.detail


class WordCompanyError(Exception):
    """Base of every error raised on purpose. Its message is one line, written for the user."""


class SettingsError(WordCompanyError, ValueError):
    """Build settings that are out of range or contradict each other."""


class InputError(WordCompanyError):
    """A corpus or data set that cannot be read, or holds nothing to work with."""


class BuildError(WordCompanyError):
    """A build that ran out of disk, memory or workers."""


class ModelFileError(WordCompanyError):
    """A model file that is missing, damaged, foreign or too new."""


class ServiceError(WordCompanyError):
    """A service that cannot be reached, or that refuses or fails a request."""


class QueryError(WordCompanyError):
    """A question that the model cannot answer."""

    status = 400

    def problem(self) -> Problem:
        return Problem.of(self.status, str(self))


class InvalidQueryError(QueryError, ValueError):
    """A parameter out of range, or a request for something this model does not hold."""

    status = 422


class UnknownWordError(QueryError, KeyError):
    """A word with no usable row."""

    status = 404

    def __init__(self, detail: str, word: str, reason: Reason, suggestions: Sequence[str] = ()) -> None:
        super().__init__(detail, word, reason, suggestions)
        self.word, self.reason, self.suggestions = word, reason, list(suggestions)

    def __str__(self) -> str:
        return str(self.args[0])

    def problem(self) -> Problem:
        extra = {"word": self.word, "reason": self.reason, "suggestions": self.suggestions}
        return super().problem().model_copy(update=extra)


def describe_invalid(error: ValidationError, spell: Callable[[str], str] = str) -> str:
    """Describe the first few faults that pydantic found, in one line. `spell` gives a field's public name."""
    faults = []
    for fault in error.errors(include_url=False)[:3]:
        place = ".".join(str(step) for step in fault["loc"] if str(step).replace("_", "").isalnum())
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{spell(place[:80])}: {message}" if place else message)
    return "; ".join(faults)
