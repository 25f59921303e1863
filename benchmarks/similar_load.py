"""What the serving benchmarks share: the same /similar requests, put to a peer and then to wordcompany."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np
from measuring import WORDCOMPANY, load, private_bytes, serving

from wordcompany import Model

_SETTLING_SECONDS = 4  # /health answers as soon as one worker is up


def uvicorn(module: str, workers: int) -> list[object]:
    """Return the command that serves a peer from this folder."""
    options = "--app-dir", Path(__file__).parent, "--workers", workers, "--no-access-log"
    return [sys.executable, "-m", "uvicorn", f"{module}:app", *options]


def compare_services(path: Path, peer: str, command: Sequence[object], variables: dict[str, str], seconds: int) -> None:
    model, random = Model.load(path), np.random.default_rng(0)
    rows = np.flatnonzero(model.default_space.lengths * model.vocabulary.totals)
    odds = 1 / np.arange(1, len(rows) + 1)
    workloads = {"Zipf": random.choice(rows, 500_000, p=odds / odds.sum()), "unrepeated": random.permutation(rows)}
    for workload, asked in workloads.items():
        paths = [f"/similar?word={quote(model.index_to_key[row])}&among=all" for row in asked.tolist()]
        # A small vocabulary comes round again within a run, and must not be answered from the cache then.
        caching = {} if workload == "Zipf" else {"WORDCOMPANY_CACHE_MB": "0"}
        ours = [*WORDCOMPANY, "serve", path, "--workers", 2, "--no-access-log"]
        theirs = _rate(f"{workload}: {peer}", command, variables, paths, seconds)
        print(f"{workload}: {_rate(f'{workload}: wordcompany', ours, caching, paths, seconds) / theirs:.1f}x")


def _rate(title: str, command: Sequence[object], variables: dict[str, str], paths: list[str], seconds: int) -> float:
    """Measure the requests a second of a service that is started afresh."""
    with serving(command, env=os.environ | variables) as (url, process, _):
        time.sleep(_SETTLING_SECONDS)
        processes = [process, *process.children()]
        before = sum(sum(each.cpu_times()[:2]) for each in processes)
        result = load(url, paths, seconds)
        used = sum(sum(each.cpu_times()[:2]) for each in processes) - before
        private = max(map(private_bytes, processes))
    print(
        f"{title} {result.per_second:,.0f} a second, p50 {result.p50_ms:.1f} ms, p99 {result.p99_ms:.1f} ms, "
        f"{result.failures:.0f} failed, {1e6 * used / (result.per_second * seconds):.0f} µs of CPU each, "
        f"largest process {private / 1e6:.0f} MB private"
    )
    return result.per_second
