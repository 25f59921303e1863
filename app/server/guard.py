"""Refuses requests without the token, before any work is done on them."""

import hmac

from starlette.types import ASGIApp, Receive, Scope, Send

from wordcompany.app.server.problems import refusal

# These hold nothing of a model, and a browser must load them before it can ask for the token.
_PUBLIC = {"", "health", "docs", "openapi.json", "static"}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or self._admits(scope):
            return await self._app(scope, receive, send)
        challenge = {"WWW-Authenticate": "Bearer"}
        await refusal(401, "give the service's bearer token", challenge)(scope, receive, send)

    def _admits(self, scope: Scope) -> bool:
        is_public = scope["path"].removeprefix("/").partition("/")[0] in _PUBLIC
        return is_public or gives_token(scope, self._token)


def gives_token(scope: Scope, token: str) -> bool:
    scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
    return scheme.lower() == b"bearer" and hmac.compare_digest(given.strip(), token.encode())
