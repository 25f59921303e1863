"""Finding the sentences that repeat an earlier one."""

import numpy as np
import pytest

from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.repeats import find_new_sentences


@pytest.mark.parametrize("memory", [10**9, 10**6], ids=["one round", "many rounds"])
def test_exactly_the_first_use_of_each_hash_is_new_under_any_budget(memory):
    random = np.random.default_rng(0)
    hashes = random.choice(np.append(random.integers(2**64, size=30_000, dtype=np.uint64), np.uint64(0)), 60_000)
    parts = [Stored((part,)) for part in np.split(hashes, [0, 100, 40_000])]
    are_new = find_new_sentences(parts, lambda held: held[0], Job(1, memory=memory))
    assert [len(is_new) for is_new in are_new] == [0, 100, 39_900, 20_000]
    assert np.flatnonzero(np.concatenate(are_new)).tolist() == sorted(np.unique(hashes, return_index=True)[1])
