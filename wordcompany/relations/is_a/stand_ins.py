"""Which row answers for a term that the model lacks."""

from typing import NamedTuple

from wordcompany.relations.is_a.evidence import Evidence
from wordcompany.relations.is_a.judge import BY_HEAD
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.word_classes import NOUNS, WordClass

_BY_PART_OF_NAME = 0.3  # how sure it is that a name is what one of its parts is. It is a judgement, not tuned


class StandIn(NamedTuple):
    """The row that answers for a term that has none."""

    row: int
    sureness: float
    """What the scores of the row's links are multiplied by."""
    is_hypernym: bool
    """A breast cancer is a cancer, but Joseph Haydn is not a Haydn."""


def has_contexts(vocabulary: Vocabulary, row: int) -> bool:
    """Say whether a look-up found a row, and the corpus has counts for it."""
    return row >= 0 and bool(vocabulary.totals[row])


def find_stand_in(term: str, evidence: Evidence) -> StandIn | None:
    """Return the longest head of a term that has a row and may be a noun."""
    vocabulary = evidence.vocabulary
    for row in map(vocabulary.find, evidence.head_phrases(" ".join(term.split()))):
        if has_contexts(vocabulary, row) and vocabulary.classes[row] in (*NOUNS, WordClass.NONE, WordClass.PARTICIPLE):
            if vocabulary.is_name[row]:
                return StandIn(row, _BY_PART_OF_NAME, is_hypernym=False)
            return StandIn(row, BY_HEAD, is_hypernym=True)
    return None
