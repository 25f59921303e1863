"""Times each handwritten instruction against its plain twin, inside a kernel that uses it, in CPU time.

To see another processor's code, name it to Numba: NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES=+avx2,+fma
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from wordcompany.builder.reduce import products
from wordcompany.builder.reduce.neighbours import coarse
from wordcompany.builder.words.tagger import network
from wordcompany.numeric import instructions
from wordcompany.numeric.instructions import GROUP_ROWS, HIDDEN, TILE
from wordcompany.numeric.integer_scan import scan
from wordcompany.numeric.kernel import kernel
from wordcompany.numeric.ranking import empty_heaps
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.spaces.dense import unit
from wordcompany.text.tokeniser import FIRST_TOKEN

ROUNDS = 7
DIMENSIONS = 640  # as in the reference model
random = np.random.default_rng(0)
type Contest = tuple[str, Callable[[], object], Callable[[], object]]


def against_twin(name: str, caller: Any, *arguments: Any) -> Contest:
    """Return a call of a kernel, and the same call of a copy of it that uses an instruction's plain twin."""
    function = caller.__wrapped__
    with_twin = function.__globals__ | {name: getattr(instructions, f"plain_{name}")}
    copy = kernel(FunctionType(function.__code__, with_twin))
    return f"{name} in {function.__name__}", partial(caller, *arguments), partial(copy, *arguments)


def scanning() -> Iterator[Contest]:
    codes = random.integers(-127, 128, (100_000, DIMENSIONS), np.int8)
    scales, rows = np.ones(len(codes), np.float32), np.flatnonzero(random.random(len(codes)) < 0.5)
    for name, query_count in (("four_products", 16), ("prefetch", 1)):
        queries = random.integers(-8128, 8129, (query_count, DIMENSIONS), np.int16)
        yield against_twin(name, scan, codes, scales, rows, queries, *empty_heaps(query_count, 10))


def reducing() -> Iterator[Contest]:
    height, width, cells_per_row = 5_000, 20_000, 500
    indices = np.sort(random.integers(width, size=(height, cells_per_row), dtype=np.uint16)).ravel()
    block = SparseRows(np.arange(height + 1) * cells_per_row, indices, random.random(len(indices), np.float32), width)
    tile, sums = products._tile(random.random((width, TILE), np.float32)), np.zeros((height, TILE), np.float32)
    yield against_twin("add_tile_rows", products._add_products, block, tile, sums, 0)


def listing() -> Iterator[Contest]:
    visitors, members = 400 * GROUP_ROWS, 256
    vectors = unit(random.standard_normal((visitors + GROUP_ROWS, DIMENSIONS), np.float32))
    rounded = coarse.coarsen(vectors)
    arguments = rounded.view(np.int32), np.arange(len(vectors)), coarse.panels_of(rounded[:members])
    contest = against_twin(
        "multiply_panel", coarse._multiply_groups, *arguments, np.empty((visitors, members), np.int16)
    )
    yield contest
    yield "multiply_panel against BLAS", contest[1], lambda: vectors[:visitors] @ vectors[:members].T


def tagging() -> Iterator[Contest]:
    types = 100_000
    ids = (FIRST_TOKEN + random.zipf(1.2, 300_000) % (types - FIRST_TOKEN)).astype(np.int32)
    unmarked = np.zeros(types, np.uint8)
    sums = random.integers(-99, 99, (types, network.PLACES, HIDDEN), np.int16)
    history = random.integers(-99, 99, (2, network.CLAUSE_STATES, network.CLASSES, network.CLASSES, HIDDEN), np.int8)
    lanes = network.in_lanes(random.integers(-99, 99, (network.CLASSES, HIDDEN), np.int16))
    for name in ("add_row", "best_lane", "prefetch"):
        yield against_twin(name, network.choose_classes, ids, unmarked, unmarked, sums, history, lanes)


def cpu_seconds(call: Callable[[], object]) -> float:
    started = time.thread_time()
    call()
    return time.thread_time() - started


if __name__ == "__main__":
    threadpool_limits(1)
    for contests in (scanning, reducing, listing, tagging):
        for label, *calls in contests():
            handwritten, plain = np.min([list(map(cpu_seconds, calls)) for _ in range(ROUNDS)], axis=0)
            print(f"{label:36} {1000 * handwritten:7.2f} ms, plain {1000 * plain:7.2f} ms: {plain / handwritten:.1f}x")
