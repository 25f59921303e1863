"""Answers every query in the cheapest way that will do: from the cache, on the event loop, or on a thread."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from wordcompany import limits
from wordcompany.app.config import ServiceSettings
from wordcompany.app.server.answering.cache import Key, ReplyCache
from wordcompany.app.server.answering.lanes import Lanes, busy, while_wanted
from wordcompany.app.server.answering.reply import Reply
from wordcompany.app.server.answering.route import Call, Route, parse_body
from wordcompany.app.server.problems import refusal, response_to
from wordcompany.app.server.served_models import ServedModels
from wordcompany.errors import QueryError
from wordcompany.interruption import Interrupted, interruptibly

# Both sizes are judgements, not tuned.
_LOOKUP_RESULTS = 200  # about a millisecond's worth
_SMALL_BODY_BYTES = 4096  # these are let in even while large ones fill the limit
_CLIENT_LEFT = 499  # nginx's status for it; only the log and the metrics see it
_TOO_LARGE = f"the body is past the limit of {limits.MAX_BODY_BYTES >> 20} MiB"


class Dispatcher:
    def __init__(self, app: ASGIApp, routes: Sequence[Route], served: ServedModels, settings: ServiceSettings) -> None:
        self._app, self._served, self._deadline = app, served, settings.deadline
        self._routes = {(route.query.verb, route.query.path): route for route in routes}
        self._lanes = Lanes(settings.queue)
        self._cache_bytes = settings.cache_mb << 20
        self._cache = ReplyCache(self._cache_bytes, served.generation)
        self._held_body_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (route := self._routes.get((scope["method"], scope["path"]))) is None:
            return await self._app(scope, receive, send)
        try:
            if route.query.verb == "GET":
                return await self._get(route, scope, receive, send)
            return await self._post(route, scope, receive, send)
        except (QueryError, HTTPException) as error:
            response = response_to(error)
        except TimeoutError:
            response = refusal(503, f"the deadline of {self._deadline:g} seconds passed: ask for less at a time")
        except ClientDisconnect:
            response = Response(status_code=_CLIENT_LEFT)
        await response(scope, receive, send)

    async def _get(self, route: Route, scope: Scope, receive: Receive, send: Send) -> None:
        if (generation := self._served.generation) != self._cache.generation:
            self._cache = ReplyCache(self._cache_bytes, generation)
        cache, accept = self._cache, dict(scope["headers"]).get(b"accept", b"")
        key: Key = scope["path"], scope["query_string"], accept
        if reply := cache.get(key):
            return await reply.send(send)
        call = route.read(self._served.current, scope["query_string"], accept, None)
        if reply := await self._answer(call, receive, send):
            cache.keep(key, reply)

    async def _post(self, route: Route, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        if int(headers.get(b"content-length", 0)) > limits.MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        async with self._body(Request(scope, receive)) as body:
            values = parse_body(body, headers.get(b"content-type", b""))
            call = route.read(self._served.current, scope["query_string"], headers.get(b"accept", b""), values)
            del values  # it can be many times the size of the arguments
            await self._answer(call, receive, send)

    @asynccontextmanager
    async def _body(self, request: Request) -> AsyncIterator[bytearray]:
        """Read a request's body, which counts against the limit on all bodies for as long as the context lasts."""
        body = bytearray()
        try:
            async with asyncio.timeout(self._deadline):
                async for piece in request.stream():
                    body += piece
                    self._held_body_bytes += len(piece)
                    if len(body) > limits.MAX_BODY_BYTES:
                        raise HTTPException(413, _TOO_LARGE)
                    if self._held_body_bytes > limits.MAX_HELD_BODY_BYTES and len(body) > _SMALL_BODY_BYTES:
                        raise busy("too many large requests are waiting")
            yield body
        finally:
            self._held_body_bytes -= len(body)

    async def _answer(self, call: Call, receive: Receive, send: Send) -> Reply | None:
        """Send the reply and return it, or return None if its client did not take all of it."""
        if reply := _at_once(call):
            await reply.send(send)
            return reply
        try:
            async with while_wanted(receive, self._deadline), self._lanes.reply(call) as reply:
                await reply.send(send)
        except TimeoutError, ClientDisconnect:
            if reply is None:
                raise
            return None  # it is too late for a problem document, so the server closes the connection
        return reply


def _at_once(call: Call) -> Reply | None:
    """Answer a lookup on the event loop, since handing it to a thread costs more. Return None for any other query, and
    for a lookup that runs long enough to reach a checkpoint.
    """
    if call.query.cost != "lookup" or call.query.size(call.arguments) > _LOOKUP_RESULTS:
        return None
    try:
        return interruptibly(call.reply, should_stop=lambda: True)
    except Interrupted:
        return None
