"""Which terms a taxonomy arranges, and which of them mean one thing."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from wordcompany.interruption import checkpoint
from wordcompany.queries.key_terms import KeyTerm
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.terms.variants import plain_spelling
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


def concepts_of_list(
    terms: list[str], vocabulary: Vocabulary, language: str, are_one: Callable[[int, int], bool]
) -> list[Concept]:
    """Return the concepts in a user's list. Those with rows come first, by falling frequency.

    `are_one` says whether two rows that are spelt much alike, as "colour" and "color" are, mean one thing.
    """
    terms = list(dict.fromkeys(terms))
    by_spelling: dict[str, list[Concept]] = {}
    for term, row in zip(terms, vocabulary.find_all(terms), strict=True):
        checkpoint()
        word = vocabulary.names[row] if row >= 0 else vocabulary.normalise(term.replace("_", " "))
        stems = vocabulary.bare(row) if row >= 0 else stems_of(word, vocabulary, language)
        alike = by_spelling.setdefault(plain_spelling(stems, language), [])
        same = next(
            (each for each in alike if min(row, each.row) < 0 or row == each.row or are_one(each.row, row)), None
        )
        if not same:
            alike.append(same := Concept(word, row))
        elif row >= 0 and not same.has_row:
            same.word, same.row = word, row
        same.terms.append(term)
    concepts = (concept for alike in by_spelling.values() for concept in alike)
    return sorted(concepts, key=lambda concept: concept.row if concept.has_row else len(vocabulary.words))


def without_abbreviations(concepts: list[Concept], aliases: Callable[[int], list[str]]) -> list[Concept]:
    """Merge each abbreviation into its long form, where the list has both and the text defines the one by the other."""
    short = {each.terms[0]: each for each in concepts if each.terms[0][1:] != each.terms[0][1:].lower()}
    merged = set()
    for concept in concepts if short else ():
        for alias in aliases(concept.row) if concept.has_row else ():
            if alias in short and len(alias) < len(concept.terms[0]) and concept.word not in merged:
                merged.add(short[alias].word)
                concept.terms += short.pop(alias).terms
    return [concept for concept in concepts if concept.word not in merged]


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
