"""Finds terms by their other names: with other joints, as the text spells them, or as long forms."""

import re

import numpy as np

from wordcompany.interruption import checkpoint
from wordcompany.storage.members.words import ABBREVIATIONS, LONG_FORMS
from wordcompany.storage.model_file import ModelFile
lazy from wordcompany.storage.vocabulary import Vocabulary

WORD_JOINT = re.compile(r"[ _\u2013\u2014-]+")
"""What may stand between the words of a term: spaces, hyphens, dashes, or the underscores of an export."""


def other_term_names(vocabulary: Vocabulary, file: ModelFile) -> dict[str, int]:
    """Map these names to their rows. Each is in its normal form, with a space for every joint.

    A long form that is too rare for a row of its own leads to its abbreviation.
    """
    checkpoint()
    terms = np.flatnonzero(vocabulary.is_term).tolist()
    joined = [row for row in terms if "-" in vocabulary.words[row] or "_" in vocabulary.bare(row)]
    short_rows, long_rows = file.array(ABBREVIATIONS).T
    names = [*map(vocabulary.bare, joined), *map(vocabulary.spelling, terms), *file.strings(LONG_FORMS, len(long_rows))]
    rows = [*joined, *terms, *np.where(long_rows >= 0, long_rows, short_rows).tolist()]
    text = vocabulary.normalise("\0".join(names))
    text = WORD_JOINT.sub(" ", text)
    # Where two rows share a name, the earlier entry stays.
    return {name: row for name, row in zip(text.split("\0")[::-1], rows[::-1], strict=False) if row >= 0}
