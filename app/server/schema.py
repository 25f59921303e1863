"""Tells FastAPI of each query, for the OpenAPI schema and /docs."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import Annotated, Any, NoReturn

from fastapi import Body, FastAPI, Request, Response
from fastapi import Query as InQueryString
from fastapi.responses import JSONResponse

from wordcompany.app.formats import WRITERS
from wordcompany.app.server.answering.route import Route
from wordcompany.app.server.doc_examples import DocExamples
from wordcompany.app.server.guard import gives_token
from wordcompany.app.server.problems import DOCUMENTED
from wordcompany.app.server.served_models import ServedModels
from wordcompany.declaration import QUERIES, Query


def describe(app: FastAPI, route: Route) -> None:
    query = route.query
    other_types = [WRITERS[name].media_type.partition(";")[0] for name in query.formats if name != "json"]
    app.add_api_route(
        query.path,
        _signature_of(route),
        methods=[query.verb],
        name=query.name,
        operation_id=query.name,
        description=query.function.__doc__ or "",
        tags=[query.topic],
        response_model=query.result_type,
        responses={200: {"content": {each: {"schema": {"type": "string"}} for each in other_types}}, **DOCUMENTED},
    )


def _signature_of(route: Route) -> Callable[..., NoReturn]:
    def endpoint() -> NoReturn:
        raise AssertionError("the dispatcher answers a query before FastAPI sees it")

    declared: dict[str, Any] = {"options": Annotated[route.options, InQueryString()]}
    if route.query.verb == "POST":
        declared["body"] = Annotated[route.query.parameters, Body()]
    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind) for name, kind in declared.items()
    ]
    endpoint.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return endpoint


def add_schema(app: FastAPI, served: ServedModels, token: str) -> None:
    """Serve the schema. All may read it, but its examples use the model's words only for those who may query it."""

    @lru_cache(maxsize=1)
    def examples_of(_generation: int) -> DocExamples:
        return DocExamples(served.current[None])

    @app.get("/openapi.json", include_in_schema=False)
    def openapi(request: Request) -> Response:
        schema = deepcopy(app.openapi())
        may_query = not token or gives_token(request.scope, token)
        _add_examples(schema, examples_of(served.generation).example_for if may_query else lambda query: query.example)
        if token:
            schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
            schema["security"] = [{"token": []}]
            schema["info"]["description"] = "Give your token under **Authorize**, and the examples will fit the model."
        return JSONResponse(schema, headers={"Cache-Control": "no-store"})


def _add_examples(schema: dict[str, Any], example_for: Callable[[Query], Any]) -> None:
    """Fill in the forms of /docs."""
    for query in QUERIES.values():
        operation, example = schema["paths"][query.path][query.verb.lower()], example_for(query)
        if query.verb == "POST":
            operation["requestBody"]["content"]["application/json"]["examples"] = {"example": {"value": example}}
            continue
        for parameter in operation["parameters"]:
            if parameter["name"] in example:
                parameter["example"] = example[parameter["name"]]
