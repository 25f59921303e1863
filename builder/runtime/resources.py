"""The cores and memory that a build may use."""

import ctypes
import platform
import re
import time
from contextlib import suppress
from pathlib import Path

import psutil
lazy from numba import config as numba_config

from wordcompany import limits
from wordcompany.errors import SettingsError

PROGRAM_BYTES = 400 * 10**6
"""An estimate of what any build holds: libraries, kernels, the dictionary and the tagger."""
HELD_SHARE = 0.2
"""The share of the budget, less PROGRAM_BYTES, that the scratch space may keep in memory. It is a judgement."""
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
# These three are judgements, not tuned.
_MEMORY_PER_WORKER = 250 * 10**6
_SHARE_BEFORE_TRIMMING, _SECONDS_BETWEEN_LOOKS = 0.6, 0.02


class MemoryKeeper:
    """Returns freed memory to the system near the budget. glibc would keep as much again as a build holds."""

    def __init__(self, budget: int) -> None:
        self._limit, self._next_look = budget * _SHARE_BEFORE_TRIMMING, 0.0

    def tidy(self) -> None:
        if (now := time.monotonic()) < self._next_look:
            return
        self._next_look = now + _SECONDS_BETWEEN_LOOKS
        if psutil.Process().memory_info().rss > self._limit and platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)


def memory_budget(size: str | int | None) -> int:
    """Return the bytes in a size such as 4GB. The default is half of what the machine or its container has."""
    if size is None:
        available = [psutil.virtual_memory().total]
        for path in _CONTAINER_LIMITS:
            with suppress(OSError, ValueError):  # no container, or "max"
                available.append(int(path.read_text()))
        return max(min(available) // 2, limits.MIN_MEMORY_BYTES)
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if not match:
        raise SettingsError(f"--memory: {size!r} is not a size such as 800MB or 4GB")
    number, prefix, is_binary = match.groups()
    unit = (1024 if is_binary else 1000) ** " kmgt".index(prefix or " ")
    budget = int(float(number) * unit)
    if budget < limits.MIN_MEMORY_BYTES:
        raise SettingsError(f"--memory: a build needs at least {limits.MIN_MEMORY_BYTES // 10**6}MB")
    return budget


def worker_count(asked: int | None, memory: int) -> int:
    """Return the number of workers asked for, or one for each core, but no more than the budget has room for."""
    if asked is not None and asked < 1:
        raise SettingsError("--workers: give 1 or more")
    return int(min(asked or numba_config.NUMBA_DEFAULT_NUM_THREADS, memory // _MEMORY_PER_WORKER))
