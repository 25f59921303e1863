"""The verdicts on "X is a Y". Every query takes them from here, so that none contradicts another."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.numeric.logistic import Weights, probability
from wordcompany.relations.is_a.evidence import NO_ROWS, Evidence
from wordcompany.relations.is_a.pair_features import PAIR_FEATURES
from wordcompany.relations.is_a.weights import LARGE_CORRECTIONS, SMALL, SMALL_CORRECTIONS, Formulas

Basis = Literal["patterns", "head word", "similar words"]
# The numbers in this file are judgements, not fitted.
FAINT = 0.1
"""A link scores no more than this unless it is in the order that /order-pair gives."""
_RULED_OUT = 0.04
_TIE = 1e-5  # log odds of direction that are smaller come from rounding alone
CLOSE = 3.0
"""Where the log odds of direction are under this, the votes each way are heard too. That takes a second poll."""
MIRRORS = {"matches": "reversed", "head": "head_reversed"}
"""What a feature of a pair is called when X and Y change places."""
_MATCHES, _COSINE, _HEAD, _ENDING = map(PAIR_FEATURES.index, ("matches", "cosine", "head", "ending"))
_COMPOSITIONAL, _FALSE_HEAD = map(PAIR_FEATURES.index, ("compositional", "false_head"))
_LINK, _DIRECTION, _TIEBREAK, _RELATED, _PLAIN, _BY_HEAD = range(6)


class Links(NamedTuple):
    """Some pairs, each judged as "X is a Y"."""

    xs: Array
    ys: Array
    features: Array
    """The features of each pair, in the order of PAIR_FEATURES."""
    odds: Array
    """The log odds of each pair, with a column for each of the `Formulas` and then of the `Corrections`."""
    scores: Array
    """An estimate of how often such a link is right."""

    @property
    def directions(self) -> Array:
        """The log odds that Y is the broader, if either is. They are final once the links are settled."""
        return self.odds[:, _DIRECTION]

    @property
    def related(self) -> Array:
        """How sure each link is, if its pair was picked to be as likely related as not."""
        return np.asarray(np.maximum(probability(self.odds[:, _RELATED]), self.scores))

    @property
    def is_ruled_out(self) -> Array:
        """Whether each link leads to a false head, a modifier or another name of the word itself."""
        return np.asarray(np.isneginf(self.odds[:, _RELATED]))

    def take(self, places: Array) -> Links:
        return Links._make(field[places] for field in self)

    def basis(self, place: int) -> Basis:
        """Return what one link chiefly rests on."""
        features = self.features[place]
        if features[_HEAD] or features[_ENDING]:
            return "head word"
        return "patterns" if features[_MATCHES] else "similar words"


class Judge:
    """Weighs a model's evidence by one set of formulas."""

    def __init__(self, evidence: Evidence, formulas: Formulas, likeness: Callable[[int, Array], Array] | None) -> None:
        """If `likeness` is given, it takes the place of the dense space's cosines."""
        self.evidence, self._likeness = evidence, likeness
        corrections = SMALL_CORRECTIONS if formulas is SMALL else LARGE_CORRECTIONS
        on_link = (_spelt_out(formula, formulas.link) for formula in (formulas.related, *corrections))
        spelt_out = formulas.link, _mirrored(formulas.direction), formulas.tiebreak, *on_link
        self._pair_weights = np.array([[formula.get(name, 0.0) for formula in spelt_out] for name in PAIR_FEATURES])
        traits = evidence.traits()
        by_row = np.array(list(traits.values()), np.float32).T
        self._as_x, self._as_y = (
            by_row
            @ np.array([[formula.get(f"{side}.{name}", 0) for formula in spelt_out] for name in traits], np.float32)
            for side in "xy"
        )

    def above(self, x: int, wanted: Array = NO_ROWS, most: int = 0) -> Links:
        """Return a word's links to the `wanted` rows, and then to up to `most` candidates. They are not settled."""
        ys, features = self._poll(x, wanted, most)
        return self._weigh(np.full(len(ys), x), ys, features)

    def between(self, xs: Array, ys: Array) -> Links:
        """Return the link from each row to the one beside it. They are not settled."""
        features, ys = np.empty((len(xs), len(PAIR_FEATURES))), ys.astype(np.int64)
        for place, x in enumerate(xs.tolist()):
            features[place] = self._poll(x, ys[place : place + 1], 0)[1]
        return self._weigh(xs, ys, features)

    def settle(self, links: Links, least: float = 0) -> None:
        """Decide the direction of the links that score at least this, and discount each by the doubt about it."""
        close = np.flatnonzero((abs(links.directions) < CLOSE) & (links.scores >= least))
        if len(close):
            back = self.between(links.ys[close], links.xs[close])
            links.directions[close] += links.odds[close, _TIEBREAK] - back.odds[:, _TIEBREAK]
            links.directions[abs(links.directions) < _TIE] = 0
        _discount(links)

    def either_way(self, firsts: Array, seconds: Array) -> Links:
        """Return each pair's link in its likelier direction, settled."""
        # The words' own traits mostly foretell the direction, so most pairs need one poll only.
        is_up = self._as_y[seconds, _DIRECTION] >= self._as_y[firsts, _DIRECTION]
        links = self.between(np.where(is_up, firsts, seconds), np.where(is_up, seconds, firsts))
        self.settle(links)
        if len(wrong := np.flatnonzero(links.directions < 0)):
            turned = self.between(links.ys[wrong], links.xs[wrong])
            turned.directions[:] = -links.directions[wrong]
            _discount(turned)
            for field, turned_field in zip(links, turned, strict=True):
                field[wrong] = turned_field
        return links

    def closeness(self, links: Links) -> Array:
        """Return what the likeness of each pair adds to its link's log odds."""
        return np.asarray(links.features[:, _COSINE] * self._pair_weights[_COSINE, _LINK])

    def _poll(self, x: int, wanted: Array, most: int) -> tuple[Array, Array]:
        ys, features = self.evidence.poll(x, wanted, most)
        if self._likeness:
            features[:, _COSINE] = self._likeness(x, ys)
        return ys, features

    def _weigh(self, xs: Array, ys: Array, features: Array) -> Links:
        odds = features @ self._pair_weights + (self._as_y[ys] + self._as_x[xs])
        link_odds = np.where(features[:, _COMPOSITIONAL], odds[:, _BY_HEAD], odds[:, _PLAIN])
        return self._rule_out(Links(xs, ys, features, odds, probability(link_odds)))

    def _rule_out(self, links: Links) -> Links:
        """Make faint the links to a false head, a modifier or another name of the word, whatever speaks for them."""
        is_out = links.features[:, _FALSE_HEAD] > 0
        evidence, places = self.evidence, np.flatnonzero(links.scores > _RULED_OUT)
        for place, x, y in zip(places.tolist(), links.xs[places].tolist(), links.ys[places].tolist(), strict=True):
            if evidence.are_aliases(x, y) or evidence.is_modifier(x, y):
                is_out[place] = True
        if is_out.any():
            links.scores[is_out] = np.minimum(links.scores[is_out], _RULED_OUT)
            links.odds[is_out, _RELATED] = -np.inf
        return links


def _discount(links: Links) -> None:
    """Lower each score by the doubt about its direction. A faint link keeps its score, so it need not be settled."""
    discounted = links.scores * probability(links.directions) * (links.directions > 0)
    np.minimum(links.scores, np.maximum(discounted, FAINT), out=links.scores)


def _spelt_out(formula: Weights, link: Weights) -> Weights:
    """Return a formula with its term `link` replaced by the terms of the formula of links."""
    return {name: formula["link"] * link.get(name, 0) + formula.get(name, 0) for name in (*link, *formula)}


def _mirrored(direction: Weights) -> Weights:
    """Return a formula of direction, with the terms for Y and X spelt out."""
    opposites = {MIRRORS.get(name) or name.replace("y.", "x."): -weight for name, weight in direction.items()}
    return {**direction, **opposites}
