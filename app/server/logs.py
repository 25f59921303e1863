"""Logs as one JSON object a line."""

import json
import logging
from datetime import UTC, datetime


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {"time": time, "level": record.levelname.lower(), "event": record.getMessage(), "pid": record.process}
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry | getattr(record, "fields", {}))


def log_as_json() -> None:
    """Log to standard error. The server's own access log is left out, because it would record users' words."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    for name in ("wordcompany", "uvicorn", "gunicorn.error", "uvicorn.access"):
        logger = logging.getLogger(name)
        logger.handlers = [] if name == "uvicorn.access" else [handler]
        logger.propagate = False
        logger.setLevel(logging.INFO)
