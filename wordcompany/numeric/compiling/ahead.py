"""Compiles the kernels that a job will call before it starts, on all cores.

Numba compiles one kernel at a time in a process, and learns the argument types only at the first call. So
`expected.jsonl` lists the usual calls, and several processes share them out. A call that is not listed is compiled
when it comes. `benchmarks/record_kernels.py` writes the list.
"""

import json
import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple
lazy import subprocess
lazy import tempfile

lazy import numba
lazy from llvmlite.binding import get_host_cpu_name

from wordcompany.numeric.compiling.folder import kernel_folder
from wordcompany.numeric.compiling.notice import announce_compiling
lazy from wordcompany.numeric.compiling.signatures import describe, restore
lazy from wordcompany.numeric.kernel import Deferred

type Purpose = Literal["build", "queries"]

EXPECTED = Path(__file__).with_name("expected.jsonl")
_MOST_PROCESSES = 8  # each takes about a second to start and 250 MB, so more would gain little


class Call(NamedTuple):
    kernel: str
    """Its module and name, joined by a colon."""
    argument_types: list[Any]

    def compile(self) -> None:
        kernel = resolve_name(self.kernel)
        dispatcher = kernel.link() if isinstance(kernel, Deferred) else kernel
        dispatcher.compile(tuple(map(restore, self.argument_types)))


def expected_calls(*purposes: str) -> list[Call]:
    entries = map(json.loads, EXPECTED.read_text(encoding="utf-8").splitlines())
    return [Call(*call) for purpose, *call in entries if purpose in purposes]


def calls_so_far() -> list[Call]:
    """Return every kernel and signature that this process has loaded or compiled."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("wordcompany.")]
    values = [value for module in modules for value in vars(module).values()]
    linked = [value.link() if isinstance(value, Deferred) else value for value in values]
    dispatchers = {value for value in linked if isinstance(value, numba.core.dispatcher.Dispatcher)}
    calls = [
        Call(f"{dispatcher.__module__}:{dispatcher.__name__}", list(map(describe, signature)))
        for dispatcher in dispatchers
        for signature in dispatcher.signatures
    ]
    return sorted(calls, key=repr)


def compile_ahead(*purposes: Purpose, processes: int | None = None, again: bool = False) -> None:
    """Do nothing if this was done before, unless asked to look `again` for kernels that have changed since."""
    pending = [purpose for purpose in purposes if again or not _done_marker(purpose).exists()]
    if not pending:
        return
    announce_compiling()
    # If no process can be started, each kernel is still compiled when it is called.
    with suppress(OSError), tempfile.TemporaryDirectory() as claims:
        # The path is passed on, so that the processes find this very copy of the package.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", __name__, claims, *pending]
        count = min(processes or os.process_cpu_count() or 1, _MOST_PROCESSES)
        compilers = [subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) for _ in range(count)]
        try:
            statuses = [compiler.wait() for compiler in compilers]
        finally:
            for compiler in compilers:
                compiler.kill()
                compiler.wait()
        if not any(statuses):
            for purpose in pending:
                _done_marker(purpose).touch()


def _done_marker(purpose: str) -> Path:
    toolchain = f"{sys.implementation.cache_tag}-numba{numba.__version__}-{get_host_cpu_name()}"
    return kernel_folder() / f"{purpose}-{toolchain}-{zlib.crc32(EXPECTED.read_bytes()):08x}.done"


def _compile_unclaimed(claims: Path, purposes: list[str]) -> None:
    """Compile each call that no other process has claimed. Only one process can create a call's file in `claims`."""
    for number, call in enumerate(expected_calls(*purposes)):
        # A listed call that no longer fits its kernel will never be made, so its errors do not matter here.
        with suppress(Exception):
            (claims / str(number)).touch(exist_ok=False)
            call.compile()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _compile_unclaimed(Path(sys.argv[1]), sys.argv[2:])
