"""One query as HTTP sees it: how a request gives its arguments, and how its answer is written."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args, get_origin
from urllib.parse import parse_qsl

from pydantic import BaseModel, ConfigDict, Field, create_model
from starlette.exceptions import HTTPException

from wordcompany.app.formats import WRITERS, write_batch
from wordcompany.app.server.answering.reply import Reply
from wordcompany.declaration import Arguments, Format, Query, validated
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.model import Model
from wordcompany.model_set import ModelName, ModelSet

# A result takes ten times the memory as an object that it takes written, so a batch is written part by part.
_ITEMS_PER_PART, _RESULTS_PER_PART = 250, 10_000  # judgements, not tuned
_MOST_FIELDS = 100  # a judgement: pydantic would describe every unknown one, and a body has room for 400,000


class Call(NamedTuple):
    """A call is a request that has been validated, and is ready to be answered."""

    query: Query
    subject: Model | ModelSet
    arguments: Arguments
    format: Format

    def reply(self) -> Reply:
        query, writer = self.query, WRITERS[self.format]
        if not query.batched:
            return Reply(writer.media_type, [writer.write(query.function(self.subject, **self.arguments))])
        parts = query.parts(self.arguments, _ITEMS_PER_PART, _RESULTS_PER_PART)
        return Reply(writer.media_type, write_batch(map(self._answer, parts), self.format))

    def _answer(self, part: Arguments) -> Any:
        checkpoint()
        return self.query.function(self.subject, **part)


class _NoParameters(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Route:
    def __init__(self, query: Query) -> None:
        self.query = query

    @cached_property
    def options(self) -> type[BaseModel]:
        """The schema of the query string: the model and the format, and for GET the query's parameters."""
        formats: Any = Literal[tuple(self.query.formats)]
        fields: dict[str, Any] = {} if self.query.across_models else {"model": (ModelName, None)}
        fields["format"] = (formats | None, Field(None, description="By default as the Accept header says, or JSON."))
        base = self.query.parameters if self.query.verb == "GET" else _NoParameters
        return create_model("Options", __base__=base, **fields)

    def read(self, models: ModelSet, query_string: bytes, accept: bytes, body: Any) -> Call:
        query = self.query
        options = vars(validated(self.options, self._values(query_string)))
        reply_format = options.pop("format") or self._accepted(accept.decode("latin-1"))
        subject = models if query.across_models else models[options.pop("model")]
        arguments = options if query.verb == "GET" else vars(query.validate(body))
        for name in query.other_models:
            if arguments[name] is not None:
                arguments[name] = models[arguments[name]]
        return Call(query, subject, arguments, reply_format)

    def _values(self, query_string: bytes) -> dict[str, Any]:
        """Parse a query string. A parameter that takes a list is repeated; of any other, the last value counts."""
        values: dict[str, Any] = {}
        for name, value in parse_qsl(query_string.decode("latin-1"), keep_blank_values=True):
            if name in self._list_parameters:
                values.setdefault(name, []).append(value)
            else:
                values[name] = value
        return values

    @cached_property
    def _list_parameters(self) -> set[str | None]:
        fields = self.options.model_fields.items()
        return {key for name, field in fields if _takes_list(field.annotation) for key in (name, field.alias)}

    def _accepted(self, accept: str) -> Format:
        for name in self.query.formats:
            if WRITERS[name].media_type.partition(";")[0] in accept:
                return name
        return "json"


def _takes_list(annotation: Any) -> bool:
    return get_origin(annotation) in (list, Sequence) or any(map(_takes_list, get_args(annotation)))


def parse_body(body: bytes | bytearray, content_type: bytes) -> dict[str, Any]:
    """Parse a JSON body. Other types are refused: any web page may send them without asking as CORS requires."""
    media_type = content_type.partition(b";")[0].strip().lower()
    if not body or not (media_type.startswith(b"application/") and media_type.endswith((b"/json", b"+json"))):
        raise InvalidQueryError("body: send a JSON object, with Content-Type: application/json")
    try:
        values = json.loads(body)
    except json.JSONDecodeError as error:
        raise InvalidQueryError(f"body: not JSON: {error}") from None
    except ValueError, RecursionError:
        raise HTTPException(400, "the body cannot be read as JSON") from None
    if not isinstance(values, dict):
        raise InvalidQueryError("body: send a JSON object that names its parameters, as /docs shows")
    if len(values) > _MOST_FIELDS:
        raise InvalidQueryError(f"body: no query has {len(values):,} parameters")
    return values
