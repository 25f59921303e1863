"""Pairs of words that differ by an affix which may reverse the meaning. Their company shows whether it does."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

_SHORTEST_STEM = 3  # letters. It is a judgement, not tuned


class Affix(IntEnum):
    """How surely an affix reverses a word's meaning."""

    NONE = 0
    NEGATING = 1
    """It nearly always negates, as in unhappy."""
    AMBIGUOUS = 2
    """It negates in inactive, but not in intend."""
    DOUBTFUL = 3
    """It seldom makes an opposite that a dictionary would list."""
    OPPOSED = 4
    """It is one of two that stand against each other, as in import and export."""


class _Rules(NamedTuple):
    """One language's affixes. Each field lists prefixes, or pairs of affixes with a slash between them."""

    negating: str = ""
    ambiguous: str = ""
    doubtful: str = ""
    opposed: str = ""
    negating_endings: str = ""


_RULES = {
    "en": _Rules(
        negating="un",
        ambiguous="in im il ir dis",
        doubtful="non non- a an ab de anti anti- mis counter",
        opposed="in/ex im/ex in/de in/out en/de en/dis up/down over/under pre/post pre-/post- con/dis con/di "
        "sub/super on/off a/de ac/de as/dis pro/re pro/anti pro-/anti- high-/low- long-/short- right-/left- "
        "micro/macro hyper/hypo intra/inter intra/extra endo/exo homo/hetero mono/poly mono/multi uni/multi",
        negating_endings="ful/less",
    ),
    "de": _Rules(
        negating="un",
        ambiguous="in im il ir",
        doubtful="nicht a des miss anti",
        opposed="ein/aus auf/ab auf/zu an/ab an/aus zu/ab über/unter ober/unter vor/nach be/ent innen/außen im/ex",
        negating_endings="voll/los reich/arm",
    ),
    "es": _Rules(
        ambiguous="in im i ir des", doubtful="a de dis anti", opposed="in/ex im/ex in/de en/des a/des pre/pos sobre/sub"
    ),
    "fr": _Rules(
        ambiguous="in im il ir dé dés",
        doubtful="non- a an mal mé dis anti",
        opposed="in/ex im/ex en/dé em/dé a/dé pré/post sur/sous-",
    ),
}


class Affixes:
    """Finds the words of a vocabulary that differ by one of its language's affixes."""

    def __init__(self, rows: Mapping[str, int], language: str, tagged: bool) -> None:
        rules = _RULES.get(language, _Rules())
        self._rows, self._tag_length = rows, len("_n") * tagged
        self._negating = (*rules.negating.split(), *rules.ambiguous.split())
        by_kind = {
            Affix.DOUBTFUL: rules.doubtful,
            Affix.OPPOSED: rules.opposed,
            Affix.AMBIGUOUS: rules.ambiguous,
            Affix.NEGATING: rules.negating,
        }
        self._prefixes = [(old, new, kind) for kind, listed in by_kind.items() for old, new in _swaps(listed)]
        self._endings = list(_swaps(rules.negating_endings))

    def reversals(self, word: str) -> dict[int, Affix]:
        """Return the rows of the words that an affix makes of this one, or it of them."""
        end = len(word) - self._tag_length
        bare, tag = word[:end], word[end:]
        made = [
            (new + word[len(old) :], kind)
            for old, new, kind in self._prefixes
            if bare.startswith(old) and end - len(old) >= _SHORTEST_STEM
        ]
        made += [
            (bare.removesuffix(old) + new + tag, Affix.NEGATING)
            for old, new in self._endings
            if bare.endswith(old) and bare != old
        ]
        return {self._rows[other]: kind for other, kind in made if other in self._rows}

    def negations(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Yield the row of each word that seems to be a negated stem, with the row of that stem."""
        for word in words:
            for prefix in self._negating if word.startswith(self._negating) else ():
                stem = word.removeprefix(prefix)
                if stem != word and stem in self._rows and len(stem) - self._tag_length >= _SHORTEST_STEM:
                    yield self._rows[word], self._rows[stem]


def _swaps(listed: str) -> Iterator[tuple[str, str]]:
    """Yield each pair of affixes both ways round. A lone affix is paired with the empty string."""
    for item in listed.split():
        first, _, second = item.partition("/")
        yield from ((first, second), (second, first))
