"""Counts, times and logs requests. With several workers, the figures are shared through files."""

import logging
import os
import time
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wordcompany.declaration import QUERIES

_log = logging.getLogger("wordcompany")
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)  # seconds; a judgement


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        requests = Counter("wordcompany_requests", "Requests answered.", ["route", "status"], registry=registry)
        seconds = Histogram(
            "wordcompany_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=_BUCKETS
        )
        self.requests, self.seconds = cache(requests.labels), cache(seconds.labels)

    def report(self) -> bytes:
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        registry = CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry)


class Observer:
    def __init__(self, app: ASGIApp, metrics: Metrics, access_log: bool) -> None:
        self._app, self._metrics, self._access_log = app, metrics, access_log
        self._routes = {"/", "/health", "/metrics", "/docs", *(query.path for query in QUERIES.values())}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, status, started = scope["path"], 500, time.perf_counter()
        route = path if path in self._routes else "other"  # or strangers could make labels without end

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, send_noting_status)
        finally:
            seconds = time.perf_counter() - started
            self._metrics.requests(route, status).inc()
            self._metrics.seconds(route).observe(seconds)
            if self._access_log:
                fields = {"method": scope["method"], "route": route, "status": status, "ms": round(1000 * seconds, 2)}
                _log.info("request", extra={"fields": fields})
