"""`wordcompany serve`."""

import os
import tempfile
from pathlib import Path

import click
import uvicorn

from app.config import ServiceSettings, variable
from app.logs import log_as_json
from wordcompany.errors import SettingsError

_SHUTDOWN_SECONDS = 30


@click.command()
@click.argument("models", nargs=-1, metavar="[MODEL.npz]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--workers", default=1, type=click.IntRange(1), show_default=True, help="Processes; they share the model."
)
@click.option("--cors-origins", metavar="URL,...", help="Web origins that may call the API.  [default: none]")
@click.option("--queue", metavar="N", help="Queries that may wait in a worker before it answers 503.  [default: 128]")
@click.option("--access-log/--no-access-log", default=None, help="Log each request.  [default: on]")
def serve(models: tuple[str, ...], host: str, port: int, workers: int, **options: object) -> None:
    """Serve models over HTTP, with an explorer page. With no model: WORDCOMPANY_MODEL, or the demo."""
    if any(os.pathsep in path for path in models):
        raise SettingsError(f"a model's path cannot hold {os.pathsep!r}: rename it, or link to it")
    options["model"] = os.pathsep.join(models) or None
    os.environ.update({variable(name): str(value) for name, value in options.items() if value is not None})
    settings = ServiceSettings.from_environment()
    shared = {"host": host, "port": port, "log_config": None, "timeout_graceful_shutdown": _SHUTDOWN_SECONDS}
    if workers == 1:
        from app.service import create_app

        uvicorn.run(create_app(settings), **shared)  # type: ignore[arg-type]
        return
    _check_models(settings)
    log_as_json()
    with tempfile.TemporaryDirectory(prefix="wordcompany-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        uvicorn.run("app.main:app", workers=workers, timeout_worker_healthcheck=60, **shared)  # type: ignore[arg-type]


def _check_models(settings: ServiceSettings) -> None:
    """Here a bad file stops start-up once. In a worker it would be retried for ever."""
    from app.private_copy import open_private_copy

    for path in settings.paths:
        open_private_copy(Path(path))
    if not settings.paths:
        from builder.demo import demo_path

        demo_path()
