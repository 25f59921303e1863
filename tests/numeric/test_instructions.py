import os
import subprocess
import sys

import numpy as np
import pytest
from numba import njit

from wordcompany.builder.reduce.neighbours import coarse
from wordcompany.numeric import instructions
from wordcompany.numeric.instructions import GROUP_ROWS, HALF_TILE, HIDDEN, LANES, PANEL_ROWS, TILE
from wordcompany.spaces.dense import unit


@pytest.fixture
def random():
    return np.random.default_rng(0)


def assert_twins_agree(name, *calls):
    """Each call is a tuple of arguments. Both must return the same, and leave the same in their arrays."""
    instruction = getattr(instructions, name).link()
    twins = njit(lambda *arguments: instruction(*arguments)), getattr(instructions, f"plain_{name}")
    for arguments in calls:
        copies = [[each.copy() if isinstance(each, np.ndarray) else each for each in arguments] for _ in twins]
        assert twins[0](*copies[0]) == twins[1](*copies[1])
        np.testing.assert_equal(*copies)


def test_a_prefetch_changes_nothing_even_out_of_range():
    assert_twins_agree("prefetch", *((np.arange(5), place) for place in (0, -9, 2**40)))


def test_four_products_equals_its_twin(random):
    for_widths = [
        (random.integers(-128, 128, (3, width), np.int8), 2, random.integers(-8128, 8129, (6, width), np.int16), 1)
        for width in (3, 32, 50, 2000)
    ]
    assert_twins_agree("four_products", *for_widths)


def test_add_tile_rows_equals_its_twin(random):
    """Small whole numbers make every sum exact, whether or not the processor fuses multiplying and adding."""
    bits = random.integers(-99, 99, (40, TILE)).astype(np.float32).view(np.uint32)
    tile = bits[:, :HALF_TILE] >> 16 | bits[:, HALF_TILE:]
    rows, weights = random.integers(40, size=30, dtype=np.uint16), random.integers(-9, 9, 30).astype(np.float32)
    sums = np.ones((2, 2 * TILE), np.float32)
    assert_twins_agree("add_tile_rows", *((rows, weights, 4, end, tile, sums, 3 * TILE) for end in (4, 5, 30)))


def test_multiply_panel_equals_its_twin(random):
    rounded = coarse.coarsen(unit(random.standard_normal((2 * PANEL_ROWS, 50))))
    panels = coarse.panels_of(rounded, random.integers(-500, 500, len(rounded)))
    products = np.zeros((2 * GROUP_ROWS, len(rounded)), np.int16)
    rows = random.permutation(len(rounded))
    assert_twins_agree("multiply_panel", (rounded.view(np.int32), rows, GROUP_ROWS, panels, 1, products))


@pytest.mark.parametrize("source_type", [np.int8, np.int16])
def test_add_row_equals_its_twin(random, source_type):
    target, source = random.integers(-999, 999, (3, HIDDEN), np.int16), random.integers(-128, 128, (4, HIDDEN))
    assert_twins_agree("add_row", (target, HIDDEN, source.astype(source_type), 2 * HIDDEN))


def test_best_lane_equals_its_twin_on_ties_too(random):
    calls = [
        (
            random.integers(-most, most, HIDDEN, np.int16),
            random.integers(-most, most, (HIDDEN // 2, LANES, 2), np.int16),
        )
        for most in [1, 2, 1000] * 30
    ]
    assert_twins_agree("best_lane", *calls)


def test_eight_bytes_and_the_lowest_bit_agree_with_python(random):
    data = random.integers(256, size=20, dtype=np.uint8)
    for start in range(13):
        assert instructions.load_eight_bytes(data, start) == int.from_bytes(data[start : start + 8], "little")
    assert [instructions.lowest_bit(np.uint64(2**63 | 1 << bit)) for bit in range(64)] == list(range(64))


def test_the_instructions_are_right_on_a_processor_without_avx2():
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "twin"]
    done = subprocess.run(command, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
