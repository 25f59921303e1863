"""A model behind HTTP, with the methods, results and exceptions of a local one."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, Self, cast

import httpx
import numpy as np
from pydantic import ValidationError

from wordcompany import limits
from wordcompany.declaration import QUERIES, Arguments, Batch, Query
from wordcompany.errors import InvalidQueryError, Problem, ServiceError, UnknownWordError, WordCompanyError
from wordcompany.model import Model
from wordcompany.model_set import ModelSet
from wordcompany.numeric.kernel import Array
from wordcompany.queries.words import WordEntry
from wordcompany.storage.printed_names import RowsByKeyOrName

# These sizes and the number of attempts are judgements, not tuned.
_ITEMS_PER_REQUEST, _RESULTS_PER_REQUEST = 500, 100_000
_ATTEMPTS = 3


def _remote[**Parameters, Answer](
    method: Callable[Concatenate[Any, Parameters], Answer],
) -> Callable[Concatenate[Client, Parameters], Answer]:
    """Turn a model's query into a method of the client that asks the service."""
    query = QUERIES[method.__name__]

    @wraps(method)
    def ask(client: Client, /, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Answer:
        arguments = query.arguments(*args, **kwargs)
        items = arguments.get(query.batched or "")
        if not query.batched or isinstance(items, str) or not isinstance(items, Iterable):
            return cast(Answer, client._send(query, arguments))
        options = vars(query.validate(arguments | {query.batched: []}))
        parts = query.parts(options | {query.batched: list(items)}, _ITEMS_PER_REQUEST, _RESULTS_PER_REQUEST)
        return cast(Answer, Batch.joined(client._send(query, part) for part in parts))

    return ask


class Client:
    """Batches of any length are sent in parts. `model` picks one of several that the service has."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        model: str | None = None,
        token: str | None = None,
        timeout: float = 30,
    ) -> None:
        self._url, self._model, self._timeout = url, model, timeout
        self._headers = {b"Authorization": f"Bearer {token.strip()}".encode()} if token else {}
        self._connections: dict[int, httpx.Client] = {}

    info = _remote(Model.info)
    words = _remote(Model.words)
    terms = _remote(Model.terms)
    sample = _remote(Model.sample)
    content = _remote(Model.content)
    content_batch = _remote(Model.content_batch)
    get_vector = _remote(Model.get_vector)
    contrast = _remote(Model.contrast)
    dimensions = _remote(Model.dimensions)
    most_similar = _remote(Model.most_similar)
    most_similar_batch = _remote(Model.most_similar_batch)
    analogy = _remote(Model.analogy)
    similarity = _remote(Model.similarity)
    similarity_batch = _remote(Model.similarity_batch)
    map = _remote(Model.map)
    infer = _remote(Model.infer)
    order_pair = _remote(Model.order_pair)
    order_pair_batch = _remote(Model.order_pair_batch)
    hypernyms = _remote(Model.hypernyms)
    hyponyms = _remote(Model.hyponyms)
    taxonomy = _remote(Model.taxonomy)
    senses = _remote(Model.senses)
    antonyms = _remote(Model.antonyms)
    antonymy = _remote(Model.antonymy)
    sketch = _remote(Model.sketch)
    fields = _remote(Model.fields)
    examples = _remote(Model.examples)
    search = _remote(Model.search)
    frequency = _remote(Model.frequency)
    collocates = _remote(Model.collocates)
    keywords = _remote(Model.keywords)
    shifts = _remote(Model.shifts)
    shift = _remote(Model.shift)
    models = _remote(ModelSet.models)
    compare = _remote(ModelSet.compare)
    differences = _remote(ModelSet.differences)

    def __len__(self) -> int:
        return self.info().words

    def __contains__(self, word: str) -> bool:
        if not 0 < len(word) <= limits.MAX_WORD_LENGTH:
            return False
        try:
            self.get_vector(word, top=1)
        except UnknownWordError:
            return False
        return True

    def __iter__(self) -> Iterator[str]:
        return (entry.key for entry in self._entries())

    def _entries(self) -> Iterator[WordEntry]:
        for offset in range(0, len(self), limits.MAX_RESULTS):
            yield from self.words(offset=offset, limit=limits.MAX_RESULTS, with_empty=True).words

    def __getitem__(self, words: str | Sequence[str]) -> Array:
        """A word's vector in the default space, or one row for each of several words."""
        info = self.info()
        space = "sparse" if info.settings.reduce == "none" else info.settings.reduce
        width = info.contexts if space == "sparse" else info.settings.dimensions
        listed = [words] if isinstance(words, str) else words
        values = [self.get_vector(word, top=1, space=space, whole=True).values for word in listed]
        vectors = np.array(values, np.float32).reshape(-1, width or 0)
        return vectors[0] if isinstance(words, str) else vectors

    @property
    def index_to_key(self) -> Sequence[str]:
        """The key of each row. Each use fetches them all, since the service may change its model."""
        return list(self)

    @property
    def key_to_index(self) -> Mapping[str, int]:
        entries = list(self._entries())
        rows = {word: row for row, entry in enumerate(entries) for word in (entry.key, entry.word)}
        return RowsByKeyOrName([entry.key for entry in entries], rows.get)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_connections": {}}

    def close(self) -> None:
        if connection := self._connections.pop(os.getpid(), None):
            connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _http(self) -> httpx.Client:
        """Return this process's connection. A fork that shared its parent's sockets would read others' answers."""
        if (process := os.getpid()) not in self._connections:
            connection = httpx.Client(base_url=self._url, headers=self._headers, timeout=self._timeout)
            self._connections.setdefault(process, connection)
        return self._connections[process]

    def _send(self, query: Query, arguments: Arguments) -> Any:
        values = query.validate(arguments).model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True)
        chosen = {"model": self._model} if self._model and not query.across_models else {}
        sent: dict[str, Any] = (
            {"params": values | chosen} if query.verb == "GET" else {"params": chosen, "json": values}
        )
        try:
            for attempt in range(_ATTEMPTS):
                if attempt:
                    time.sleep(attempt)
                response = self._http().request(query.verb, query.path, **sent)
                if "retry-after" not in response.headers:
                    break
            if response.is_success:
                return query.result_type.model_validate_json(response.content)
            raise _as_error(Problem.model_validate_json(response.content))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ServiceError(f"no answer from {self._url}: {str(error) or type(error).__name__}") from error
        except ValidationError:
            raise ServiceError(f"{self._url} answered {response.status_code}, but not as wordcompany does") from None


def _as_error(problem: Problem) -> WordCompanyError:
    if problem.reason:
        return UnknownWordError(problem.detail, problem.word or "", problem.reason, problem.suggestions or ())
    return (InvalidQueryError if problem.status in (413, 422) else ServiceError)(problem.detail)
