"""Format version 1 counted is-a matches, but did not weigh them by how often each kind is right."""

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member
from wordcompany.storage.members.patterns import IS_A, SUPPORT, SUPPORT_IS_ESTIMATED, SUPPORT_STEPS
lazy from wordcompany.storage.model_file import ModelFile

MEMBERS = (*SUPPORT.plain_members, SUPPORT_IS_ESTIMATED)

# The share of a version 1 model's matches that count as right. It is low because that release found the slots of a
# pattern without a tagger. It is a judgement, not tuned.
_RELIABILITY = 0.12


def estimate_support(file: ModelFile) -> dict[Member, Array]:
    """Return the table of support in which every match has the same weight."""
    pattern_count = len(file.strings(IS_A.patterns))
    if not pattern_count:
        file.refuse(f"{IS_A.name} has no patterns")
    matches = file.table(IS_A, file.word_count * pattern_count).merge_columns(pattern_count)
    support = matches._replace(data=matches.data * round(_RELIABILITY * SUPPORT_STEPS))
    return SUPPORT.arrays_of(support) | {SUPPORT_IS_ESTIMATED: np.ones(1, np.bool_)}
