"""What a query is: a method of the model, declared once for the library, the service and the client."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, TypeVar, cast, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model, model_validator
from pydantic.fields import FieldInfo

from wordcompany import limits
from wordcompany.documented import Documented
from wordcompany.errors import InvalidQueryError, Problem, UnknownWordError, describe_invalid
from wordcompany.interruption import checkpoint
lazy from wordcompany.output.frames import to_frame

_COUNTS_RESULTS = object()  # marks a parameter that the length of the answer grows with
_USUAL_RESULTS = 10  # what an answer is taken to list if no parameter says

# A `type` statement would hide the markers of these aliases from pydantic's `field.metadata`.
Word = Annotated[str, Field(min_length=1, max_length=limits.MAX_WORD_LENGTH)]
ResultCount = Annotated[int, Field(ge=1, le=limits.MAX_RESULTS, description="How many to list."), _COUNTS_RESULTS]
Words = Annotated[
    Sequence[Word],
    Field(max_length=limits.MAX_QUERY_WORDS),
    BeforeValidator(lambda words: [words] if isinstance(words, str) else words),
]
_ServedName = Annotated[Word | None, Field(description="A name from /models.")]
_Item = TypeVar("_Item")
Items = Annotated[list[_Item], Field(max_length=limits.MAX_BATCH_ITEMS)]


class Result(Documented):
    """Base of every answer. A docstring under a field becomes its description in the API's schema."""

    expands: ClassVar[bool] = False
    """Whether, as a row of a table, this becomes one row for each entry of its own list."""

    def to_pandas(self) -> Any:
        """Return the answer as a pandas DataFrame, with the rows and columns of its CSV."""
        return to_frame(self)


class WordResult(Result):
    word: str
    """The word that the query matched."""
    forms: dict[str, int] = Field(default_factory=dict)
    """The count of each form that was counted as this word, commonest first. An older model cannot tell."""
    other_readings: list[str] = Field(default_factory=list)
    """Other words that the form may stand for, and in a tagged model the same lemma in other parts of speech."""


class WordPair(Result):
    word1: Word
    word2: Word

    @model_validator(mode="before")
    @classmethod
    def _from_tuple(cls, pair: Any) -> Any:
        is_pair = isinstance(pair, tuple | list) and len(pair) == 2
        return {"word1": pair[0], "word2": pair[1]} if is_pair else pair


if TYPE_CHECKING:
    Pairs = Sequence[WordPair | tuple[str, str]]
else:
    Pairs = Items[WordPair]


def as_pairs(pairs: Pairs) -> Iterator[WordPair]:
    return map(WordPair.model_validate, pairs)


class BatchItem[Answer: Result](Result):
    """An answer, or the reason why this item has none."""

    result: Answer | None = None
    error: Problem | None = None


class Batch[Answer: Result](Result):
    results: list[BatchItem[Answer]]
    """In the order asked."""

    @classmethod
    def of[Item](cls, answer: Callable[[Item], Answer], items: Iterable[Item]) -> Batch[Answer]:
        """Answer each item. An unknown word fails its own item only."""
        results: list[dict[str, Any]] = []
        for item in items:
            checkpoint()
            try:
                results.append({"result": answer(item)})
            except UnknownWordError as error:
                results.append({"error": error.problem()})
        return cls.model_validate({"results": results})

    @staticmethod
    def joined(parts: Iterable[Batch[Answer]]) -> Batch[Answer]:
        """Return the first of one or more batches, extended by the others."""
        whole, *rest = parts
        whole.results += [item for part in rest for item in part.results]
        return whole


type Topic = Literal[
    "words", "content", "vectors", "similarity", "hypernyms", "senses", "opposites", "usage", "comparison"
]
Format = Literal["json", "csv", "turtle", "solr"]
type Cost = Literal["lookup", "search", "pattern", "bulk"]
"""A lookup takes well under a millisecond unless it reaches a checkpoint. Bulk work may take seconds, and so
may a search of the text, depending on its pattern."""
type Arguments = dict[str, Any]


@dataclass(frozen=True)
class Query:
    """A method, with its route. `function` is the method itself, which trusts its arguments."""

    verb: Literal["GET", "POST"]
    path: str
    function: Callable[..., Any]
    example: Mapping[str, Any]
    """Arguments, by their HTTP names, that work on the demo model."""
    http_names: Mapping[str, str]
    topic: Topic
    """Its heading in the API's documentation."""
    cost: Cost
    formats: Sequence[Format]
    across_models: bool
    """Whether it is a method of `ModelSet`, and not of `Model`."""
    other_models: Sequence[str]
    """Parameters that take another model. Over HTTP they take the name of one that is served."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def result_type(self) -> type[Result]:
        return cast(type[Result], get_type_hints(self.function)["return"])

    @cached_property
    def parameters(self) -> type[BaseModel]:
        """Return the method's parameters as one model, with their HTTP names as aliases."""
        hints = get_type_hints(self.function, include_extras=True) | dict.fromkeys(self.other_models, _ServedName)
        fields: dict[str, Any] = {
            name: (
                Annotated[hints[name], Field(alias=self.http_names.get(name, name))],
                ... if parameter.default is parameter.empty else parameter.default,
            )
            for name, parameter in list(self.signature.parameters.items())[1:]
        }
        config = ConfigDict(extra="forbid", validate_by_name=True, allow_inf_nan=False)
        return create_model(self.name.title().replace("_", "") + "Request", __config__=config, **fields)

    @cached_property
    def batched(self) -> str | None:
        """Return the parameter that holds a batch's items, which is the first. Other queries have none."""
        return next(iter(self._fields)) if issubclass(self.result_type, Batch) else None

    @cached_property
    def _fields(self) -> Mapping[str, FieldInfo]:
        return self.parameters.model_fields

    @cached_property
    def _required(self) -> set[str]:
        return {name for name, field in self._fields.items() if field.is_required()}

    @cached_property
    def _counts(self) -> list[str]:
        return [name for name, field in self._fields.items() if _COUNTS_RESULTS in field.metadata]

    def arguments(self, *args: Any, **kwargs: Any) -> Arguments:
        """Return the arguments of a Python call by name. They are given without `self`."""
        arguments = dict(zip(self._fields, args, strict=False)) | kwargs
        given = arguments.keys()
        if len(given) != len(args) + len(kwargs) or not self._required <= given <= self._fields.keys():
            self.signature.bind(None, *args, **kwargs)  # for its TypeError; it is too slow for every call
        return arguments

    def validate(self, arguments: Mapping[str, Any]) -> BaseModel:
        parameters = validated(self.parameters, arguments)
        if self.batched and self.size(vars(parameters)) > limits.MAX_BATCH_RESULTS:
            raise InvalidQueryError(
                f"this batch would list more than the limit of {limits.MAX_BATCH_RESULTS:,} results: split it"
            )
        return parameters

    def size(self, arguments: Arguments) -> int:
        """Estimate how many results the answer may list. The arguments must be valid and complete."""
        return self._results_each(arguments) * (len(arguments[self.batched]) if self.batched else 1)

    def parts(self, arguments: Arguments, most_items: int, most_results: int) -> Iterator[Arguments]:
        """Yield the arguments of one or more shorter batches. Any other query is its own only part."""
        if not self.batched:
            yield arguments
            return
        items = arguments[self.batched]
        length = max(1, min(most_items, most_results // self._results_each(arguments)))
        for first in range(0, len(items) or 1, length):
            yield arguments | {self.batched: items[first : first + length]}

    def _results_each(self, arguments: Arguments) -> int:
        return math.prod([arguments[name] for name in self._counts] or [_USUAL_RESULTS])


def validated(model: type[BaseModel], values: Any) -> BaseModel:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InvalidQueryError(describe_invalid(error)) from None


QUERIES: dict[str, Query] = {}


def query[Function: Callable[..., Any]](
    verb: Literal["GET", "POST"],
    path: str,
    example: Mapping[str, Any],
    *,
    topic: Topic,
    cost: Cost = "search",
    formats: Sequence[Format] = ("json", "csv"),
    across_models: bool = False,
    other_models: Sequence[str] = (),
    **http_names: str,
) -> Callable[[Function], Function]:
    """Make a method a query: its arguments are validated, and it gets a route. `Query` explains the rest."""

    def declare(function: Function) -> Function:
        declared = Query(verb, path, function, example, http_names, topic, cost, formats, across_models, other_models)
        QUERIES[declared.name] = declared

        @wraps(function)
        def checked(self: Any, *args: Any, **kwargs: Any) -> Any:
            arguments = declared.arguments(*args, **kwargs)
            models = {name: arguments.pop(name) for name in other_models if name in arguments}
            return function(self, **vars(declared.validate(arguments)) | models)

        return cast(Function, checked)

    return declare
