"""Which row answers for a term that the model lacks."""

from typing import NamedTuple

from wordcompany.relations.is_a.evidence import Evidence
from wordcompany.relations.is_a.head_words import MAY_BE_NOUNS, NEVER, UNLESS_IDIOM
from wordcompany.relations.is_a.weights import BY_HEAD
from wordcompany.storage.vocabulary import Vocabulary

BY_PART_OF_NAME = 0.25  # how sure it is that a name is what one of its parts is. It is a judgement, not tuned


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


def find_stand_in(term: str, evidence: Evidence, capitals_mark_names: bool = True) -> StandIn | None:
    """Return the longest head of a term that has a row and may be a noun. The term is as its user wrote it."""
    vocabulary = evidence.vocabulary
    for wording, trust in evidence.heads.of_typed_term(term, capitals_mark_names):
        row = vocabulary.find(wording)
        if trust != NEVER and has_contexts(vocabulary, row) and vocabulary.classes[row] in MAY_BE_NOUNS:
            is_plain = trust == UNLESS_IDIOM and not vocabulary.is_name[row]
            return StandIn(row, BY_HEAD if is_plain else BY_PART_OF_NAME, is_hypernym=not vocabulary.is_name[row])
    return None
