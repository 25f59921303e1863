"""`wordcompany serve`."""

import os
import signal
import sys

import click
import uvicorn

from wordcompany.app.config import ServiceSettings, variable
from wordcompany.errors import SettingsError
lazy from wordcompany.app.server.service import create_app  # run_workers must set up metrics before this loads
lazy from wordcompany.app.server.workers import run_workers  # Windows has no Gunicorn

_SHUTDOWN_SECONDS = 30  # how long running requests may take to finish; a judgement


@click.command()
@click.argument("models", nargs=-1, metavar="[MODEL.npz]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--workers", default=1, type=click.IntRange(1), show_default=True, help="Processes; they share the model."
)
@click.option("--cors-origins", metavar="URL,...", help="Web origins that may call the API.  [default: none]")
@click.option("--queue", metavar="N", help="Queries that may wait in a worker before it answers 503.  [default: 128]")
@click.option("--deadline", metavar="SECONDS", help="A query that takes longer is stopped.  [default: 60]")
@click.option("--access-log/--no-access-log", default=None, help="Log each request.  [default: on]")
def serve(models: tuple[str, ...], host: str, port: int, workers: int, **options: object) -> None:
    """Serve models over HTTP, with an explorer page. With no model: WORDCOMPANY_MODEL, or the demo."""
    if any(os.pathsep in path for path in models):
        raise SettingsError(f"a model's path cannot hold {os.pathsep!r}: rename it, or link to it")
    options["model"] = os.pathsep.join(models) or None
    os.environ.update({variable(name): str(value) for name, value in options.items() if value is not None})
    settings = ServiceSettings.from_environment()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # by default it would skip the removal of temporary files
    if workers == 1:
        app = create_app(settings)
        uvicorn.run(app, host=host, port=port, workers=1, log_config=None, timeout_graceful_shutdown=_SHUTDOWN_SECONDS)
    elif os.name == "nt":
        raise SettingsError("--workers needs fork, which Windows lacks: run uvicorn app.main:app --workers N")
    else:
        run_workers(settings, host, port, workers, _SHUTDOWN_SECONDS)
