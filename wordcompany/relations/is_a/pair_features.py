"""What the corpus says of a word X and a possible hypernym Y, as the numbers that the is-a formulas weigh.

To add a feature, give it a field in `PairFeatures` and a value in `poll`, list it in weights.json, and refit.
"""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.relations.is_a.cosines import blend_rows, cosine_of_rows, cosine_with_blend, fetch_vectors
from wordcompany.relations.is_a.false_heads import is_true_head
from wordcompany.relations.is_a.head_words import UNLESS_IDIOM
from wordcompany.relations.is_a.rivals import best_attested, rivalry
from wordcompany.relations.is_a.tables import Tables, value_of_pair
from wordcompany.relations.is_a.votes import (
    ALL_SHARES,
    CHAINED,
    NEIGHBOUR_SHARES,
    NEIGHBOURS,
    PARTNERS,
    VIA_HEAD,
    Tally,
    head_of,
    hold_election,
    leading_candidates,
    place_of,
)


class PairFeatures(NamedTuple):
    """The features of one pair. Amounts are logarithms, and a yes or no is 1 or 0."""

    matches: float
    """X's own matches for Y, each weighed by how often its kind is right."""
    matched: float
    """X has a match for Y at all. Beside `matches`, this lets one stray match count for less."""
    reversed: float
    """Y's matches for X, weighed likewise."""
    siblings: float
    """How often X and Y are listed together, beyond their matches."""
    neighbours: float
    """The votes of X's nearest words."""
    neighbour_shares: float
    """Those votes as plain shares, which are high where the votes come from few."""
    partners: float
    """The votes of the words that X is listed with."""
    via_head: float
    """The vote of X's head word."""
    chained: float
    """The votes of X's likeliest hypernyms."""
    all_shares: float
    """The shares of all voters together, X among them."""
    cosine: float
    """The cosine of X and Y."""
    consensus: float
    """The cosine of Y with X's likeliest hypernyms together."""
    name_fit: float
    """The share of Y's hyponyms that are names, if X is one, and otherwise the share that are not."""
    head: float
    """Y is X's head word, and no name: Joseph Haydn is not a Haydn."""
    head_reversed: float
    """X is Y's head word, and no name. For a plain compound, evidence.py makes it 1 likewise, or -1 the other way."""
    ending: float
    """X otherwise ends in Y, as biochemistry does in chemistry."""
    compositional: float
    """X is a term or a plain compound and no name, and Y is its head or a shorter term with that head."""
    overruled: float
    """Y is X's head word, yet X is unlike it, and of X's many matches hardly any names Y."""
    false_head: float
    """X only seems to be headed by Y, as hot dog does by dog. This is not weighed: it rules the link out."""
    rival: float
    """The text lists Y beside X, or beside a hypernym of X with more matches, as its equal."""


PAIR_FEATURES = PairFeatures._fields
_FEATURE_COUNT = len(PAIR_FEATURES)

# These numbers are judgements, not tuned. The fitted weights rest on them, so refit after changing one.
_SLIGHT_MATCH, _SLIGHT_VOTE, _SLIGHT_SHARE = 0.1, 0.01, 0.003  # a smaller amount is as good as none
_LOW_COSINE = 0.15  # a compound that is less like its ending has a meaning of its own
_HIGH_COSINE = 0.7  # a term that is this like its head word is never overruled


@kernel
def poll(
    x: Integer, neighbours: Array, endings: Array, trusts: Array, wanted: Array, most: Integer, tables: Tables
) -> tuple[Array, Array]:
    """Return the `wanted` rows and then up to `most` of X's best candidates, and a row of features for each.

    A pair's features do not depend on what else is asked for.
    """
    support, coordination, words, vectors = tables
    head = head_of(words.heads, x)
    tally, likeliest = hold_election(x, head, neighbours, endings, tables)
    false_heads = _false_heads(x, endings, trusts, tally, tables)
    if head in false_heads:  # a hot dog must not inherit from the dog
        tally, likeliest = hold_election(x, x, neighbours, endings[:0], tables)
    consensus = blend_rows(vectors, likeliest.rows, likeliest.says)
    ys = _rows_to_describe(tally, x, wanted, most)
    fetch_vectors(vectors, ys)
    attested = best_attested(support, x)
    features, votes, is_name = np.empty((len(ys), _FEATURE_COUNT)), tally.votes, words.is_name
    for at, y in enumerate(ys):
        place, matches, cosine = place_of(tally, y), value_of_pair(support, x, y), cosine_of_rows(vectors, x, y)
        is_head = y == head and y != x and not is_name[y]
        is_ending = y in endings and y != head and not is_name[y]
        is_compound = is_ending and y == endings[0] and trusts[0] == UNLESS_IDIOM and cosine >= _LOW_COSINE
        is_headed = is_head or (is_ending and head != x) or is_compound
        support_elsewhere = np.log1p(words.support_totals[x] / (1 + matches / _SLIGHT_VOTE))
        unlikeness = max(1 - cosine / _HIGH_COSINE, 0.0)
        is_head_of_y = words.heads[y] == x and y != x and not is_name[x]
        is_compositional = is_headed and not is_name[x]
        is_false_head = y in false_heads
        share_like_x = words.name_shares[y] if is_name[x] else 1 - words.name_shares[y]
        rival = 0.0 if is_headed else rivalry(x, y, matches, attested, support, coordination)
        # Numba cannot compile `if`, `and` or `or` inside so long a call.
        pair = PairFeatures(
            matches=np.log1p(matches / _SLIGHT_MATCH),
            matched=1.0 * (matches > 0),
            reversed=np.log1p(value_of_pair(support, y, x) / _SLIGHT_MATCH),
            siblings=np.log1p(value_of_pair(coordination, x, y) / (1 + matches / _SLIGHT_MATCH)),
            neighbours=np.log1p(votes[place, NEIGHBOURS] / _SLIGHT_VOTE),
            neighbour_shares=np.log1p(votes[place, NEIGHBOUR_SHARES] / _SLIGHT_SHARE),
            partners=np.log1p(votes[place, PARTNERS] / _SLIGHT_VOTE),
            via_head=np.log1p(votes[place, VIA_HEAD] / _SLIGHT_VOTE),
            chained=np.log1p(votes[place, CHAINED] / _SLIGHT_VOTE),
            all_shares=np.log1p(votes[place, ALL_SHARES] / _SLIGHT_SHARE),
            cosine=cosine,
            consensus=cosine_with_blend(vectors, consensus, y),
            name_fit=np.log(share_like_x),
            head=1.0 * is_head,
            head_reversed=1.0 * is_head_of_y,
            ending=1.0 * is_ending,
            compositional=1.0 * is_compositional,
            overruled=is_head * support_elsewhere * unlikeness,
            false_head=1.0 * is_false_head,
            rival=rival,
        )
        for column in range(_FEATURE_COUNT):
            features[at, column] = pair[column]
    return ys, features


@kernel
def _false_heads(x: Integer, endings: Array, trusts: Array, tally: Tally, tables: Tables) -> Array:
    """Return the endings that are no heads of X. A name is left its part that is a name: Haydn is Joseph Haydn."""
    found, count, is_name = np.empty(len(endings), np.int64), 0, tables.words.is_name
    for at, y in enumerate(endings):
        if not (is_name[x] and is_name[y]) and not is_true_head(x, y, trusts[at], tally, tables):
            found[count] = y
            count += 1
    return found[:count]


@kernel
def _rows_to_describe(tally: Tally, x: Integer, wanted: Array, most: Integer) -> Array:
    leaders, shares = leading_candidates(tally, x, most)
    rows, count = np.empty(len(wanted) + most, np.int64), len(wanted)
    for at in range(count):
        rows[at] = wanted[at]
    for at in range(most):
        if shares[at]:
            rows[count] = leaders[at]
            count += 1
    return rows[:count]
