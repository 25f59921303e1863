"""How common words are elsewhere: in general English, which ships with the package, or in another model."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordcompany.matching import choose_matcher
from wordcompany.matching.results import Match, Uses
from wordcompany.numeric.kernel import Array
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary, fingerprints
from wordcompany.text.string_table import pack_strings

SHIPPED = Path(__file__).with_name("general")


class Reference(NamedTuple):
    """General frequencies, found by hash."""

    hashes: Array
    """The low halves of the hashes of words, terms and their forms, in order."""
    frequencies: Array
    tokens: int

    @classmethod
    def of(cls, vocabulary: Vocabulary, tokens: int) -> Reference:
        """Make a reference from a model's vocabulary.

        A word counts in all its cases and parts of speech, and as a form for all that it may stand for.
        """
        words, form_hashes, form_rows = vocabulary.bare_words, *vocabulary.forms()
        groups = [_sum_by_hash(hashes, vocabulary.frequencies) for hashes in _folded_and_exact_hashes(words)]
        groups.append(_sum_by_hash(form_hashes, vocabulary.frequencies[form_rows]))
        hashes, frequencies = map(np.concatenate, zip(*groups, strict=True))
        order = np.argsort(-frequencies, kind="stable")
        hashes, firsts = np.unique(hashes[order], return_index=True)
        return cls(hashes, frequencies[order[firsts]], tokens)

    def frequencies_of(self, words: Sequence[str]) -> Array:
        """Return each word's frequency, or 0. A name that the reference has only in lower case is that word."""
        hashes = np.array(_folded_and_exact_hashes(words)).astype(np.uint32)
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        folded, exact = self.frequencies[places] * (self.hashes[places] == hashes)
        return np.asarray(np.where(exact > 0, exact, folded))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path, steps=np.diff(self.hashes, prepend=np.uint32(0)), frequencies=self.frequencies, tokens=self.tokens
        )


class Contrast(NamedTuple):
    """The frequency of each of a model's words in its own corpus and in a reference."""

    here: Array
    tokens: int
    elsewhere: Array
    """Where another model has no exact count, this is its lower bound."""
    other_tokens: int
    matches: Sequence[Match] = ()
    """Against another model, what is known of each word."""

    def reference_rates(self, row: int) -> tuple[float | None, float | None]:
        """Return a word's rate per million in the reference and None or, if that is not exact, None and a bound."""
        count = int(self.elsewhere[row])
        uses = self.matches[row].uses[1] if self.matches else Uses(count, count)
        rate = None if uses.most is None else 1e6 * uses.most / self.other_tokens
        return (None, rate) if uses.exact is None else (rate, None)


def general_contrast(file: ModelFile, vocabulary: Vocabulary) -> Contrast | None:
    """Set a model against the general frequencies of its language, if there are any."""
    if not (reference := _general_reference(file.metadata.settings.language)):
        return None
    elsewhere = reference.frequencies_of(vocabulary.bare_words)
    return Contrast(vocabulary.frequencies, max(file.metadata.corpus.tokens, 1), elsewhere, reference.tokens)


def model_contrast(files: tuple[ModelFile, ModelFile], vocabularies: tuple[Vocabulary, Vocabulary]) -> Contrast:
    """Set the first of two models against the second, counting the same forms in both."""
    matches = choose_matcher(files, vocabularies).match(vocabularies[0].words)
    for row, match in enumerate(matches):
        ours, theirs = match.uses
        if not ours.exact:  # the row's own frequency is sure, but it is about other forms than the reference's count
            frequency = int(vocabularies[0].frequencies[row])
            matches[row] = Match([], (Uses(frequency, frequency), Uses(theirs.least, None)), rows_agree=False)
    here, elsewhere = np.array([[uses.least for uses in match.uses] for match in matches]).T
    tokens, other_tokens = (max(file.metadata.corpus.tokens, 1) for file in files)
    return Contrast(here, tokens, elsewhere, other_tokens, matches)


@cache
def _general_reference(language: str) -> Reference | None:
    """Return the general frequencies that ship for a language, if there are any."""
    if not (path := SHIPPED / f"{language}.npz").exists():
        return None
    with np.load(path) as stored:
        return Reference(np.cumsum(stored["steps"], dtype=np.uint32), stored["frequencies"], int(stored["tokens"]))


def _folded_and_exact_hashes(words: Sequence[str]) -> tuple[Array, Array]:
    return fingerprints(pack_strings(map(str.lower, words))), fingerprints(pack_strings(words))


def _sum_by_hash(hashes: Array, frequencies: Array) -> tuple[Array, Array]:
    distinct, numbers = np.unique(hashes.astype(np.uint32), return_inverse=True)
    return distinct, np.bincount(numbers, frequencies).astype(np.int64)
