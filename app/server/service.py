"""Puts the service together."""

import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Literal

from fastapi import FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from wordcompany.app.config import ServiceSettings
from wordcompany.app.server.answering.dispatch import Dispatcher
from wordcompany.app.server.answering.route import Route
from wordcompany.app.server.guard import Guard
from wordcompany.app.server.logs import log_as_json
from wordcompany.app.server.metrics import Metrics, Observer
from wordcompany.app.server.pages import add_pages
from wordcompany.app.server.prefix import WithoutPrefix
from wordcompany.app.server.problems import answer_errors_as_problems
from wordcompany.app.server.schema import add_schema, describe
from wordcompany.app.server.served_models import ServedModels
from wordcompany.cache import remove_temporary_cache
from wordcompany.declaration import QUERIES

# How long a thread may keep the interpreter from the event loop, which asks for it several times a request.
_SWITCH_SECONDS = 0.0005  # a tenth of Python's default; a judgement


class Health(BaseModel):
    status: Literal["ok"] = "ok"


def create_app(settings: ServiceSettings) -> FastAPI:
    log_as_json()
    served, metrics = ServedModels(settings.paths), Metrics()
    threadpool_limits(1)  # a threaded BLAS under concurrent requests collapses throughput
    sys.setswitchinterval(_SWITCH_SECONDS)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with served.watched(settings.reload_seconds):
            yield
        remove_temporary_cache()  # uvicorn goes on to die of its SIGTERM, and then no exit handler runs

    app = FastAPI(
        title="wordcompany",
        summary="What words mean, from the company they keep.",
        version=version("wordcompany"),
        lifespan=lifespan,
        openapi_url=None,  # add_schema and add_pages serve these instead
        servers=[{"url": "."}],
        redirect_slashes=False,
        # Its spans would hold users' words, and only checking whether anyone listens slows down a lookup.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    token = settings.token.strip()

    @app.get("/health", tags=["service"])
    async def health() -> Health:
        """Answers as long as the service does."""
        return Health()

    @app.get("/metrics", tags=["service"], response_class=PlainTextResponse)
    def prometheus() -> Response:
        """Requests and their times, over all workers, for Prometheus."""
        return Response(metrics.report(), media_type=CONTENT_TYPE_LATEST)

    routes = [Route(query) for query in QUERIES.values()]
    for route in routes:
        describe(app, route)
    add_schema(app, served, token)
    add_pages(app)
    answer_errors_as_problems(app)
    # The last one added sees a request first.
    app.add_middleware(Dispatcher, routes=routes, served=served, settings=settings)
    if token:
        app.add_middleware(Guard, token=token)
    if origins := [origin.strip().rstrip("/") for origin in settings.cors_origins.split(",") if origin.strip()]:
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["Authorization"]
        )
    app.add_middleware(Observer, metrics=metrics, access_log=settings.access_log)
    app.add_middleware(WithoutPrefix)
    gc.freeze()  # or every full collection would walk all that start-up made, and copy it in a forked worker
    return app
