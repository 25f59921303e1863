"""What the benchmarks share: running a program under watch, and preparing text for peers."""

import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

WORDCOMPANY = [str(Path(sys.executable).with_name("wordcompany"))]
_WORD = re.compile(r"\w+(?:[-']\w+)*")


class Run(NamedTuple):
    seconds: float
    peak_gb: float
    """Resident memory over all of the program's processes, sampled 20 times a second."""


def watch(command: Sequence[object], **streams: Any) -> Run:
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), **streams) as process:
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
            with suppress(psutil.TimeoutExpired):
                if status := process.wait(0.05):
                    raise subprocess.CalledProcessError(status, str(command))
                return Run(time.perf_counter() - started, peak / 1e9)


def build(inputs: Path, output: Path, *options: object) -> Run:
    output.unlink(missing_ok=True)
    return watch([*WORDCOMPANY, "build", inputs, "-o", output, "--quiet", *options])


def timings(call: Callable[[Any], object], arguments: Sequence[Any]) -> list[float]:
    """Return the milliseconds that the call takes with each argument."""
    times = []
    for argument in arguments:
        started = time.perf_counter()
        call(argument)
        times.append(1000 * (time.perf_counter() - started))
    return times


def text_files(corpus: Path) -> list[Path]:
    return sorted(corpus.rglob("*.txt")) if corpus.is_dir() else [corpus]


def tokenised_lines(corpus: Path) -> Iterator[list[str]]:
    for path in text_files(corpus):
        with path.open(encoding="utf-8") as lines:
            yield from (_WORD.findall(line.lower()) for line in lines)


@contextmanager
def serving(command: Sequence[object], **options: Any) -> Iterator[tuple[str, psutil.Process, float]]:
    """Start a server on a free loopback port. Yield its URL, its process and the seconds until it answered."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    started, url = time.perf_counter(), f"http://127.0.0.1:{port}"
    with psutil.Popen([*map(str, command), "--port", str(port)], stderr=subprocess.DEVNULL, **options) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"{url}/health"):
                    break
                time.sleep(0.02)
            yield url, process, time.perf_counter() - started
        finally:
            process.terminate()


class Load(NamedTuple):
    per_second: float
    p50_ms: float
    p99_ms: float
    failures: float


def load(url: str, paths: Sequence[str], seconds: int) -> Load:
    """Load a server with wrk, over sixteen connections."""
    with tempfile.NamedTemporaryFile("w") as listed:
        listed.write("\n".join(paths))
        listed.flush()
        script = Path(__file__).with_name("requests.lua")
        command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout", "60s", "-s", script, url, "--", listed.name]
        return Load(*map(float, subprocess.check_output(command, text=True).splitlines()[-1].split()))


def private_bytes(process: psutil.Process) -> int:
    """Measure the memory that is this process's alone. Pages of the mapped file belong to all."""
    return sum(region.private_dirty for region in process.memory_maps())
