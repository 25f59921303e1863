"""Stored machine code is reused while nothing that went into it has changed, and never after."""

import json
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from wordcompany.numeric.compiling.ahead import expected_calls
from wordcompany.numeric.compiling.signatures import describe, restore
from wordcompany.numeric.sparse_rows import SparseRows

CALLEE = """
from typing import NamedTuple
from wordcompany.numeric.kernel import kernel
STEP = 1
FACTOR = 10
class Pair(NamedTuple):
    first: int
    second: int
@kernel
def shifted(number):
    return number + STEP
"""
CALLER = """
from wordcompany.numeric.kernel import kernel
from wordcompany.trial_callee import shifted
lazy from wordcompany import trial_callee
@kernel
def scaled(pair):
    return shifted(pair.first) * trial_callee.FACTOR
"""
ASK = """
import wordcompany
wordcompany.__path__.append(".")
from wordcompany.trial_callee import Pair
from wordcompany.trial_caller import scaled
print(scaled(Pair(first=2, second=7)))
"""


def python(script, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if "ANNOUNCED" not in name} | variables
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode(), done.stderr.decode()


def test_a_change_in_another_file_takes_effect_at_once(write, tmp_path):
    def answer(callee):
        write("trial_callee.py", callee)
        printed, notices = python(ASK, tmp_path, NUMBA_CACHE_DIR=str(tmp_path))
        return int(printed), notices.count("Compiling")

    write("trial_caller.py", CALLER)
    assert answer(CALLEE) == (30, 1)
    assert answer("# A comment changes no code.\n" + CALLEE) == (30, 0)
    assert answer(CALLEE.replace("STEP = 1", "STEP = 2")) == (40, 1)
    assert answer(CALLEE.replace("number + STEP", "number - STEP")) == (10, 1)
    assert answer(CALLEE.replace("FACTOR = 10", "FACTOR = 100")) == (300, 1)
    assert answer(CALLEE.replace("first: int\n    second: int", "second: int\n    first: int")) == (30, 1)

    for stored in tmp_path.glob("kernels/*.code"):
        stored.write_bytes(stored.read_bytes()[:100])
    assert answer(CALLEE) == (30, 1)


@pytest.mark.parametrize(
    "value",
    [
        True,
        None,
        np.uint64(1),
        (1, 2.0),
        np.frombuffer(b"ab", np.uint8),
        np.zeros((3, 3), np.bool_)[:, ::2],
        SparseRows(np.zeros(2, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32), 1),
    ],
)
def test_a_type_survives_as_json(value):
    assert restore(json.loads(json.dumps(describe(numba.typeof(value))))) == numba.typeof(value)


def test_a_default_build_calls_only_kernels_that_were_compiled_ahead(write, tmp_path):
    """If this fails, run benchmarks/record_kernels.py."""
    write("text.txt", "".join(f"Birds such as ravens eat {number} small fish in York.\n" for number in range(300)))
    script = """
from wordcompany.builder import build
from wordcompany.numeric.compiling.ahead import calls_so_far
build("text.txt", "model.npz", examples="all")
print(*{call.kernel for call in calls_so_far()})
"""
    python(script, tmp_path)  # a run that compiles lists callees too
    called = set(python(script, tmp_path)[0].split())
    assert len(called) > 20
    assert called <= {call.kernel for call in expected_calls("build")}


def test_every_expected_call_fits_its_kernel():
    """If this fails, run benchmarks/record_kernels.py."""
    calls = expected_calls("build", "queries")
    assert len(calls) > 50
    for call in calls:
        call.compile()
