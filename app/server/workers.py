"""Several workers, forked by Gunicorn from one loaded service, so that they share nearly all their memory."""

import os
import shutil
import tempfile
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from wordcompany.app.config import ServiceSettings
from wordcompany.app.server.logs import log_as_json
lazy from wordcompany.app.server.service import create_app  # must stay lazy: see run_workers


class _JsonLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: Any) -> None:
        log_as_json()


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Any, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return self._app


def run_workers(settings: ServiceSettings, host: str, port: int, workers: int, shutdown_seconds: int) -> None:
    # prometheus_client reads this variable when it is imported, which happens at the first use of create_app.
    folder = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="wordcompany-metrics-")
    parent = os.getpid()
    try:
        options = {
            "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": workers,
            "worker_class": "uvicorn_worker.UvicornWorker",
            "graceful_timeout": shutdown_seconds,
            "timeout": 120,
            "keepalive": 5,
            "control_socket_disable": True,
            "logger_class": _JsonLogger,
        }
        _Server(create_app(settings), options).run()
    finally:
        if os.getpid() == parent:  # a worker leaves this way too
            shutil.rmtree(folder, ignore_errors=True)
