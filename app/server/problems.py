"""Every error leaves as an RFC 9457 problem document."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from wordcompany.errors import Problem, QueryError

MEDIA_TYPE = "application/problem+json"
_CAUSES = {
    400: "The body cannot be read, or the URL is too long.",
    401: "The service needs a bearer token.",
    404: "A word has no usable row; `reason` says why.",
    413: "The body is past the limit.",
    422: "A parameter is out of range, or asks for what this model does not hold.",
    503: "The queue is full (see Retry-After), or the deadline passed.",
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"description": cause, "content": {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}}
    for status, cause in _CAUSES.items()
}
# The web server refuses a URL in plain text, before the app sees it.
DOCUMENTED[400]["content"]["text/plain"] = {"schema": {"type": "string"}}


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return _response(Problem.of(status, detail), headers)


def response_to(error: QueryError | HTTPException) -> Response:
    if isinstance(error, QueryError):
        return _response(error.problem())
    return refusal(error.status_code, error.detail, error.headers)


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return response_to(error)

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> Response:
        return refusal(500, "the service failed; its log has the cause")


def _response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    return Response(problem.model_dump_json(exclude_none=True), problem.status, headers, MEDIA_TYPE)
