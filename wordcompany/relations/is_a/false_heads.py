"""Whether the corpus bears out a head that a wording suggests. A hot dog is no dog, and a pineapple no apple."""

from wordcompany.numeric.kernel import Integer, kernel
from wordcompany.relations.is_a.cosines import cosine_of_rows
from wordcompany.relations.is_a.head_words import IF_SAID, NEVER, UNLESS_IDIOM
from wordcompany.relations.is_a.tables import Tables, value_of_pair
from wordcompany.relations.is_a.votes import NEIGHBOURS, PARTNERS, Tally, place_of

# These numbers are judgements, made on some forty terms of the reference corpus.
_FAIR_SHARE = 0.1  # of a term's own matches, to say that it is a Y
_FAIR_VOTE = 0.035  # of the words like it, to say the same
_WELL_KNOWN = 4  # matches, for a term's lack of them with Y to tell
_ALIKE, _MUCH_ALIKE = 0.25, 0.55  # cosines


@kernel
def is_true_head(x: Integer, y: Integer, trust: Integer, tally: Tally, tables: Tables) -> bool:
    """Say whether X is a kind of Y, which its wording holds where the head stands."""
    if trust == NEVER:
        return False
    matches, all_matches = value_of_pair(tables.support, x, y), tables.words.support_totals[x]
    place = place_of(tally, y)
    if (
        matches > _FAIR_SHARE * all_matches
        or tally.votes[place, NEIGHBOURS] + tally.votes[place, PARTNERS] > _FAIR_VOTE
    ):
        return True
    if trust == IF_SAID:
        return False
    has_vectors = tables.vectors.codes.shape[1] > 0
    cosine = cosine_of_rows(tables.vectors, x, y) if has_vectors else 0.0
    if all_matches >= _WELL_KNOWN and cosine < _MUCH_ALIKE and has_vectors:
        return False
    return trust == UNLESS_IDIOM or cosine >= _ALIKE
