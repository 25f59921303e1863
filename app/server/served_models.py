"""The models being served, and their replacement when a file changes."""

import gc
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wordcompany import Model, ModelSet, WordCompanyError
from wordcompany.app.server.private_copy import (
    CopyError,
    open_last_copy,
    open_private_copy,
    remove_stale_copies,
    version_of,
)
lazy from wordcompany.builder.demo import demo_path

_log = logging.getLogger("wordcompany")
_LONGEST_PAUSE_SECONDS = 30  # between tries on a full disk, each of which fills it again; a judgement


@dataclass
class _Source:
    """A model's path, and the versions of the file there that were last seen and last tried."""

    path: Path
    seen: str | None
    tried: str | None
    retry_at: float = math.inf
    pause: float = 0


class ServedModels:
    """Holds the served models. `current` is replaced in one step, so a request sees the old ones or the new."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._sources: dict[str, _Source] = {}
        models = {}
        if paths:
            remove_stale_copies()
        else:
            models["demo"] = Model.load(demo_path())
        for path in map(Path, paths):
            names = (f"{path.stem}-{number}" if number > 1 else path.stem for number in range(1, len(paths) + 1))
            name = next(name for name in names if name not in models).encode(errors="replace").decode()
            models[name], version = open_private_copy(path)
            self._sources[name] = _Source(path, seen=version, tried=version)
        for model in models.values():
            model.warm_up()
        self.current, self.generation = ModelSet(models), 0

    @contextmanager
    def watched(self, seconds: float) -> Iterator[None]:
        """Reload models whose files change, looking every `seconds` for as long as the context lasts."""
        stop = threading.Event()
        if seconds and self._sources:
            self._catch_up()
            threading.Thread(target=self._watch, args=(seconds, stop), daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _catch_up(self) -> None:
        """Load what the other workers serve. One that replaces a dead worker is forked with the start-up models."""
        for name, source in self._sources.items():
            if version_of(source.path) != source.tried:
                self._load(name, open_last_copy)

    def _watch(self, seconds: float, stop: threading.Event) -> None:
        while not stop.wait(seconds):
            for name, source in self._sources.items():
                before, source.seen = source.seen, version_of(source.path)
                has_settled = source.seen == before
                if has_settled and (source.seen != source.tried or time.monotonic() >= source.retry_at):
                    source.tried = source.seen
                    should_retry = self._load(name, open_private_copy)
                    source.pause = min(2 * source.pause or seconds, _LONGEST_PAUSE_SECONDS) if should_retry else 0
                    source.retry_at = time.monotonic() + (source.pause or math.inf)

    def _load(self, name: str, open_model: Callable[[Path], tuple[Model, str]]) -> bool:
        """Replace a model, and return whether that failed for a cause that may pass. After any failure the old model
        goes on serving.
        """
        source = self._sources[name]
        try:
            model, source.tried = open_model(source.path)
            model.warm_up()
        except Exception as error:
            unexpected = not isinstance(error, WordCompanyError)
            _log.error("reload failed", extra={"fields": {"model": name, "error": str(error)}}, exc_info=unexpected)
            return isinstance(error, CopyError | OSError | MemoryError)
        self.current = ModelSet(self.current.by_name | {name: model})
        self.generation += 1
        gc.collect()  # full collections are rare, and whatever still holds an old model holds its file too
        _log.info("reloaded", extra={"fields": {"model": name, "words": len(model)}})
        return False
