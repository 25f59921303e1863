"""Tells the user why a first run is slow."""

import logging
import multiprocessing
from functools import cache

_log = logging.getLogger("wordcompany.compiling")


@cache
def announce_compiling() -> None:
    """Say it once, and not again in each worker process."""
    if multiprocessing.parent_process() is None:
        _log.warning("Compiling numeric code for this machine. This is done once.")
