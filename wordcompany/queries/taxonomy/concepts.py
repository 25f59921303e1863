"""Which terms a taxonomy arranges, and which of them mean one thing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from wordcompany.interruption import checkpoint
from wordcompany.queries.key_terms import KeyTerm
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.word_classes import NOUNS, WordClass

_PLURAL_IN_S = ("en", "fr", "es")


@dataclass
class Concept:
    """The terms that mean one thing. The first of them names it."""

    word: str
    row: int
    """The model's row for it. If there is none, this is a negative number that says why."""
    terms: list[str] = field(default_factory=list)

    @property
    def has_row(self) -> bool:
        return self.row >= 0


def concepts_of_list(terms: list[str], vocabulary: Vocabulary, language: str) -> list[Concept]:
    """Return the concepts in a user's list. Those with rows come first, by falling frequency."""
    terms = list(dict.fromkeys(terms))
    concepts: dict[str, Concept] = {}
    for term, row in zip(terms, vocabulary.find_all(terms), strict=True):
        checkpoint()
        word = vocabulary.names[row] if row >= 0 else vocabulary.normalise(term.replace("_", " "))
        identity = word if row >= 0 else stems_of(word, vocabulary, language)
        concepts.setdefault(identity, Concept(word, row)).terms.append(term)
    return sorted(concepts.values(), key=lambda concept: concept.row if concept.has_row else len(vocabulary.words))


def concepts_of_key_terms(key_terms: Iterable[KeyTerm], count: int, vocabulary: Vocabulary) -> list[Concept]:
    """Return the first `count` key terms that are nouns. An abbreviation is merged into its long form."""
    concepts: list[Concept] = []
    by_alias: dict[str, Concept] = {}
    for key_term in key_terms:
        row = vocabulary.find(key_term.word)
        if same := by_alias.get(key_term.term):
            same.terms.append(key_term.term)
            if len(key_term.term) > len(same.terms[0]):
                same.word, same.row, same.terms = key_term.word, row, same.terms[::-1]
        elif len(concepts) < count and vocabulary.classes[row] in (*NOUNS, WordClass.NONE):
            concepts.append(Concept(key_term.word, row, [key_term.term]))
            by_alias |= dict.fromkeys(key_term.aliases, concepts[-1])
    return concepts


def stems_of(wording: str, vocabulary: Vocabulary, language: str) -> str:
    """Return what two wordings share if they differ only in case, number or hyphens."""
    stems = []
    for word in re.split(r"[\s-]+", wording.lower()):
        if (row := vocabulary.find(word)) >= 0:
            stems.append(vocabulary.bare(row).lower())
        else:
            stems.append(word.removesuffix("s") if language in _PLURAL_IN_S else word)
    return " ".join(stems)
