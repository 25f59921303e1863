"""Tells the user why a first run is slow."""

import logging
import os

_log = logging.getLogger("wordcompany.compiling")
_ANNOUNCED = "WORDCOMPANY_COMPILING_ANNOUNCED"


def announce_compiling() -> None:
    """Say it once. The environment tells the worker processes that it has been said."""
    if _ANNOUNCED not in os.environ:
        os.environ[_ANNOUNCED] = "1"
        _log.warning("Compiling numeric code for this machine. This happens once.")
