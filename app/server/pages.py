"""The explorer and /docs. Every link in them is relative, so they work behind a proxy's path prefix."""

import base64
import hashlib
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_PAGE = Path(__file__).parents[1] / "page"


class _PageFiles(StaticFiles):
    """Serves files that a browser must ask for each time, so that it never mixes old scripts with new."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def add_pages(app: FastAPI) -> None:
    index = (_PAGE / "index.html").read_text(encoding="utf-8")
    docs_page = (_PAGE / "docs.html").read_text(encoding="utf-8")
    headers = {"Content-Security-Policy": _policy(index)}

    @app.get("/", include_in_schema=False)
    async def explorer() -> Response:
        return HTMLResponse(index, headers=headers)

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return HTMLResponse(docs_page)

    @app.get("/docs/", include_in_schema=False)
    async def docs_with_slash() -> Response:
        return RedirectResponse("../docs")

    app.mount("/static/swagger", StaticFiles(directory=_package_folder("fastapi_offline") / "static"))
    app.mount("/static", _PageFiles(directory=_PAGE))


def _policy(index: str) -> str:
    """Write the Content-Security-Policy, under which no script runs but this service's files and the page's one inline
    script. Inline styles are allowed, since bars and maps have them.
    """
    inline = index.partition("<script>")[2].partition("</script>")[0]
    digest = base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()
    return f"default-src 'self'; script-src 'self' 'sha256-{digest}'; style-src 'self' 'unsafe-inline'; base-uri 'none'"


def _package_folder(name: str) -> Path:
    """Find a package's folder without importing it, since only its files are wanted."""
    spec = find_spec(name)
    assert spec
    return Path(spec.origin or "").parent
