"""How much a word or term belongs to its corpus. docs/terms.md explains it."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.numeric.logistic import Weights, load_weights
from wordcompany.text.word_classes import WordClass

WEIGHTS_FILE = Path(__file__).with_name("termhood.json")  # written by benchmarks/fit_key_terms.py
# These weights are a judgement, and are added after the fit: the annotated lists count people's names as terms, and
# terminologists do not.
SET_BY_HAND = {"against_reference": {"named": -1.0}, "without_reference": {"name": -0.7}}
AGAINST_REFERENCE: Weights = load_weights(WEIGHTS_FILE, "against_reference") | SET_BY_HAND["against_reference"]
WITHOUT_REFERENCE: Weights = load_weights(WEIGHTS_FILE, "without_reference") | SET_BY_HAND["without_reference"]

# The numbers below are judgements, not tuned. The fitted weights rest on them, so refit after changing one.
_STANDS_FOR_UNSEEN = 3  # uses that a word is given in the reference, which lists none that is rarer than 5
_LOWEST_LOG_RATIO, _HIGHEST_LOG_RATIO = -2, 5  # beyond these, a word is no more general or special
_ALIKE = 0.08  # the mean log ratio of the commonest words, below which a corpus is as its reference
_COMMONEST = 1_000
_PRIOR_SHARE = 0.25  # every word is given one more use, of which this share is of either kind
_SHORT = 3  # letters
_DIGIT = re.compile(r"\d")


class Usage(NamedTuple):
    """How a model's words and terms are used. All fields but the last two have one entry for each row."""

    uses: Array
    """A row's uses in distinct sentences: in all, inside a longer phrase, and with a telling capital."""
    classes: Array
    is_stop: Array
    spellings: list[str]
    offsets: Array
    """Where each row's words start in `words`. A row that is no term has none."""
    words: Array
    """The rows of the words of all terms, one term after another."""


def log_ratios(frequencies: Array, tokens: int, elsewhere: Array, other_tokens: int) -> Array:
    """Return ln(rate here / rate in the reference)."""
    return np.asarray(np.log(frequencies / tokens) - np.log((elsewhere + _STANDS_FOR_UNSEEN) / other_tokens))


def is_as_reference(ratios: Array, frequencies: Array) -> bool:
    """Say whether a corpus uses its commonest words at much the same rates as its reference."""
    return bool(np.average(abs(ratios[:_COMMONEST]), weights=frequencies[:_COMMONEST]) < _ALIKE)


def features(usage: Usage, ratios: Array | None) -> dict[str, Array]:
    """Return the features of every row, by name. A term is as special as the least special of its words."""
    all_uses, before_noun, with_capital = usage.uses.T.astype(float)
    is_term, uses = np.diff(usage.offsets) > 0, np.log(all_uses.clip(1))
    modifying, capital = ((some_uses + _PRIOR_SHARE) / (all_uses + 1) for some_uses in (before_noun, with_capital))
    is_content = (usage.words >= 0) & ~usage.is_stop[usage.words]

    def least_of_words(values: Array) -> Array:
        """Return for each term the least value among its content words, and for each word its own value."""
        least, inside = values.astype(float), np.where(is_content, values[usage.words], np.inf)
        if is_term.any():
            least[is_term] = np.minimum.reduceat(inside, usage.offsets[:-1][is_term])
        return np.where(np.isfinite(least), least, values)

    prepositions_before = np.append(0, np.cumsum(usage.classes[usage.words] == WordClass.ADP))
    by_name = {
        "one": np.ones(len(uses)),
        "uses": uses,
        "term": is_term,
        "term_uses": uses * is_term,
        "linked": np.diff(prepositions_before[usage.offsets]) > 0,
        "long": np.diff(usage.offsets) > 2,
        "verb": usage.classes == WordClass.VERB,
        "adjective": usage.classes == WordClass.ADJ,
        "modifying": modifying,
        "capital": capital,
        "named": is_term * (least_of_words(usage.classes == WordClass.PROPN) > 0),
        "name": usage.classes == WordClass.PROPN,
        "digits": np.array([bool(_DIGIT.search(text)) for text in usage.spellings]),
        "short": np.array([len(text) <= _SHORT for text in usage.spellings]) * (1 - capital),
    }
    if ratios is not None:
        rarity = least_of_words(ratios).clip(_LOWEST_LOG_RATIO, _HIGHEST_LOG_RATIO)
        by_name |= {"special": rarity, "special_uses": rarity * uses}
    return by_name
