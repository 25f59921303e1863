"""The shorter terms that a term's own wording seems to make it a kind of, and how far each can be trusted."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members.words import NEVER_SEEN, STOP_WORD, TOO_RARE
from wordcompany.storage.vocabulary import Vocabulary
from wordcompany.text.noun_phrases import is_head_first
from wordcompany.text.word_classes import NOUNS, WordClass

# How far a wording is trusted, from least to most. false_heads.py says what each asks of the corpus.
NEVER, IF_SAID, IF_ALIKE, UNLESS_IDIOM = range(4)
MAY_BE_NOUNS = (*NOUNS, WordClass.NONE, WordClass.PARTICIPLE)

# The numbers in this file are judgements, not tuned.
_SHORTEST_FRONT, _SHORTEST_ENDING = 3, 4  # in letters, of a compound's two parts
_SHORTEST_SURE_ENDING = 5  # after a front that the corpus lacks. A "Herrschaft" is no "Haft"
_LONGEST_PREFIX = 3  # a front this short is a prefix, as in "Vermieter", unless it is a word
_COMMON_WORDS = 500  # the prepositions and conjunctions are sought among these
_REMEMBERED_ROWS = 20_000
_CONTENT = (*MAY_BE_NOUNS, WordClass.VERB, WordClass.ADJ)
# These write a new compound as one word. Elsewhere, one word is an old compound with a meaning of its own.
_COMPOUNDING_LANGUAGES = ("af", "da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv")
_LINKING_VOWEL = "o"  # it joins the Greek and Latin parts of a learned word, as in "biochemistry"
_LINKING_LETTERS = re.compile(r"(?:e?[sn]|er?)$")  # as in "Arbeitsvertrag"
_STEM_ENDINGS = ("e", "en")  # "Mietvertrag" has dropped that of "Miete"
_ASIDE = re.compile(r"\s*\(.*\)")
_PLAIN_COORDINATION = re.compile(r"X (\S+) X")


class Head(NamedTuple):
    """A shorter wording that a term holds where its head stands."""

    wording: str
    trust: int


class HeadFinder:
    """Reads the heads off a term's wording, whether or not the model has a row for the term."""

    def __init__(self, vocabulary: Vocabulary, language: str, coordinations: Sequence[str]) -> None:
        """`coordinations` are the wordings of the model's patterns, which name the language's conjunctions."""
        self._vocabulary, self._language = vocabulary, language
        self.of_row = lru_cache(_REMEMBERED_ROWS)(self._of_row)
        named = (found[1] for wording in coordinations if (found := _PLAIN_COORDINATION.fullmatch(wording)))
        self._conjunctions = {"and", "or", "&", "/", *named, *self._common_words(WordClass.CCONJ)}
        self._prepositions = {"of", *self._common_words(WordClass.ADP)}

    def _of_row(self, row: int) -> tuple[Array, Array]:
        """Return the rows that a term is headed by, or that a compound ends in, and the trust in each."""
        vocabulary, trusts = self._vocabulary, dict[int, int]()
        word = vocabulary.bare(row)
        if " " in word:
            heads = self.phrases(word)
        else:  # "however" is not a kind of ever
            heads = self.endings(word, self._is_noun) if vocabulary.classes[row] in MAY_BE_NOUNS else []
        for wording, trust in heads:
            if (head := vocabulary.rows.get(wording + vocabulary.words[row][len(word) :])) is not None:
                trusts[head] = trust
        if (head := int(vocabulary.heads[row])) not in (-1, row):
            trusts.setdefault(head, heads[-1].trust if heads else UNLESS_IDIOM)
        if trusts and vocabulary.is_name[row]:
            most = NEVER if self._is_command(vocabulary.spelling(row)) else IF_SAID
            trusts = {head: min(trust, most) for head, trust in trusts.items()}
        return np.array(list(trusts), np.int64), np.array(list(trusts.values()), np.int64)

    def compounds_of(self, head: int, most: int) -> Array:
        """Return the commonest plain compounds of a word."""
        text, line_ends = self._lines
        places = [found.end() for found in re.finditer(re.escape(self._vocabulary.words[head] + "\n"), text)]
        rows = (row for row in line_ends.searchsorted(places).tolist() if self._is_plain_compound(row, head))
        return np.fromiter(islice(rows, most), np.int64)

    def compounds_among(self, x: int, ys: Array) -> Iterator[tuple[int, int]]:
        """Yield the place of each Y that is a plain compound of X, with 1, or that X is one of, with -1."""
        words = self._vocabulary.words
        word = words[x]
        for place, y in enumerate(ys.tolist()):
            if words[y].endswith(word) and self._is_plain_compound(y, x):
                yield place, 1
            elif word.endswith(words[y]) and self._is_plain_compound(x, y):
                yield place, -1

    def of_typed_term(self, term: str, capitals_mark_names: bool = True) -> list[Head]:
        """Return the heads of a term as a user wrote it, the longest first."""
        heads, most = self.phrases(self._vocabulary.normalise(term.replace("_", " "))), UNLESS_IDIOM
        if heads and self._is_command(term):
            most = NEVER
        elif heads and capitals_mark_names and self._is_name(term):
            most = IF_SAID
        return [Head(wording, min(trust, most)) for wording, trust in heads]

    def phrases(self, term: str) -> list[Head]:
        """Return the shorter phrases that a term is headed by, the longest first.

        "Acute myeloid leukemia" gives "myeloid leukemia" and "leukemia", and "law of gravity" gives "law".
        """
        words = _ASIDE.sub("", term).replace(",", " ,").split()
        end = next((at for at in range(1, len(words) - 1) if words[at] in self._prepositions), len(words))
        if is_head_first(self._language):
            longest = self._longest_head(words[:end][::-1], len(words))
            spans = [words[:length] for length in range(len(words) - 1, 0, -1)]
        else:
            longest = self._longest_head(words[:end], len(words))
            spans = [words[start:end] for start in range(end == len(words), end)]
        return [Head(" ".join(span), UNLESS_IDIOM if len(span) <= longest else NEVER) for span in spans]

    def endings(self, term: str, is_wanted: Callable[[str], bool]) -> list[Head]:
        """Return the wanted endings of a term's head word, the longest first. One of "biochemistry" is "chemistry"."""
        word, most = term, UNLESS_IDIOM
        if " " in term:
            if is_head_first(self._language) or not (phrases := self.phrases(term)):
                return []
            word, most = phrases[-1]
        if "-" in word:
            *_, before, ending = word.split("-")
            trust = UNLESS_IDIOM if self._language in _COMPOUNDING_LANGUAGES else IF_ALIKE
            if word.count("-") > 1 and before in self._prepositions | self._conjunctions:  # as in "mother-in-law"
                trust = NEVER
            return [Head(ending, min(most, trust))] if is_wanted(ending) else []
        cuts = [cut for cut in range(_SHORTEST_FRONT, len(word) - _SHORTEST_ENDING + 1) if is_wanted(word[cut:])]
        if self._language in _COMPOUNDING_LANGUAGES:
            trusts = self._trusts_in_compound(word, cuts)
        else:
            trusts = [self._trust_in_front(word[:cut]) for cut in cuts]
        return [Head(word[cut:], min(most, trust)) for cut, trust in zip(cuts, trusts, strict=True)]

    def _is_plain_compound(self, row: int, head: int) -> bool:
        if row == head or " " in self._vocabulary.words[row] or self._vocabulary.is_name[head]:
            return False
        heads, trusts = self.of_row(row)
        return bool(UNLESS_IDIOM in trusts[heads == head])

    def _longest_head(self, words: list[str], otherwise: int) -> int:
        """Return how many words a true head may have, given a phrase's words with its head last.

        "Head and neck cancer" is a cancer and no neck cancer. "Fruit and green vegetables" names two things.
        """
        joint = max((at for at in range(1, len(words) - 1) if words[at] in self._conjunctions), default=0)
        if not joint:
            return otherwise
        before, after = self._class_of(words[joint - 1]), self._class_of(words[joint + 1])
        is_whole_phrase = before in NOUNS and (after == WordClass.ADJ or self._is_inflected(words[joint - 1]))
        return 0 if is_whole_phrase else len(words) - joint - 2

    def _trust_in_front(self, front: str) -> int:
        """Return how far the front of a word makes the rest its head, in a language that seldom joins words."""
        is_word = self._is_content_word(front)
        if front.endswith(_LINKING_VOWEL) and (is_word or self._vocabulary.find(front) == NEVER_SEEN):
            return UNLESS_IDIOM
        return IF_ALIKE if is_word else IF_SAID

    def _trusts_in_compound(self, word: str, cuts: list[int]) -> list[int]:
        """Trust the cuts of a word that follow another word. If none does, trust the first that may."""
        sound = [cut for cut in cuts if self._is_first_part(word[:cut])]
        if not sound:
            roomy = (cut for cut in cuts if _LONGEST_PREFIX < cut <= len(word) - _SHORTEST_SURE_ENDING)
            sound = [cut for cut in roomy if self._vocabulary.find(word[:cut]) == NEVER_SEEN][:1]
        return [UNLESS_IDIOM if cut in sound else IF_SAID for cut in cuts]

    def _is_first_part(self, front: str) -> bool:
        """Say whether the front of a compound is a word, give or take the letters that join it on."""
        row = self._vocabulary.find(front)
        if len(front) <= _LONGEST_PREFIX:  # a prefix begins more words than it has uses of its own
            return (
                self._class_of(front) in NOUNS and self._vocabulary.frequencies[row] > self._beginnings[front.lower()]
            )
        if row >= 0 or row == STOP_WORD:
            return self._is_content_word(front)
        wordings = (front, _LINKING_LETTERS.sub("", front), *(front + ending for ending in _STEM_ENDINGS))
        return any(map(self._is_content_word, wordings))

    @cached_property
    def _lines(self) -> tuple[str, Array]:
        """Return the words as the lines of one text, which is quick to search, and where each line ends."""
        words = self._vocabulary.words
        return "\n".join(words) + "\n", np.cumsum(np.fromiter(map(len, words), np.int64, len(words)) + 1)

    @cached_property
    def _beginnings(self) -> Counter[str]:
        return Counter(word[:_LONGEST_PREFIX].lower() for word in self._vocabulary.words)

    def _is_content_word(self, word: str) -> bool:
        row = self._vocabulary.find(word)
        return row == TOO_RARE or (row >= 0 and self._vocabulary.classes[row] in _CONTENT)

    def _is_command(self, spelling: str) -> bool:
        """Say whether a term is in capitals and opens with a plain verb, as "ALTER TABLE" does."""
        first = spelling.split()[0]
        is_verb = self._class_of(first.lower()) == WordClass.VERB and not self._is_inflected(first.lower())
        return spelling.isupper() and " " in spelling and is_verb

    def _is_name(self, spelling: str) -> bool:
        """Say whether a term is written as a name, and opens with one, as "Stephen King" does."""
        words = spelling.split()
        has_capitals = words[0].istitle() and words[-1].istitle() and self._language not in _COMPOUNDING_LANGUAGES
        return has_capitals and self._class_of(words[0]) == WordClass.PROPN

    def _class_of(self, word: str) -> int:
        row = self._vocabulary.find(word)
        return int(self._vocabulary.classes[row]) if row >= 0 else WordClass.NONE

    def _is_inflected(self, word: str) -> bool:
        row = self._vocabulary.find(word)
        return row >= 0 and self._vocabulary.bare(row).lower() != word.lower()

    def _is_noun(self, word: str) -> bool:
        row = self._vocabulary.rows.get(word + "_n" * self._vocabulary.tagged)
        return row is not None and self._vocabulary.classes[row] in MAY_BE_NOUNS

    def _common_words(self, word_class: WordClass) -> list[str]:
        rows = np.flatnonzero(self._vocabulary.classes[:_COMMON_WORDS] == word_class)
        return list(map(self._vocabulary.bare, rows.tolist()))
