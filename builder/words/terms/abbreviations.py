"""Finds abbreviations that the text defines, as in heart failure (HF), after Schwartz and Hearst (2003)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.readings import ACRONYM, shapes_of
from wordcompany.builder.words.spelling import Spelling
from wordcompany.builder.words.terms.sequences import Tally
from wordcompany.numeric.kernel import Array

# These four are judgements, not tuned.
_LONGEST = 8  # tokens in a long form
_LEAST_AS_ACRONYM = 0.5  # of a word's uses; "it" is no abbreviation, though IT may be defined
_LEAST_AGREEMENT = 0.6  # this share of an abbreviation's definitions must give the same meaning
_LEAST_INITIALS = 0.5  # of its letters must open words or their parts, unless the long form is one word


class Definition(NamedTuple):
    word: int
    """The abbreviation's number in the lexicon."""
    long_form: tuple[int, ...]
    """The ids of the long form's tokens."""


def find_definitions(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, stem_of_type: Array, job: Job
) -> list[Definition]:
    """Return each abbreviation that the corpus defines, with the long form on which its definitions agree."""
    words, size = lexicon.word_of_type, len(lexicon.words)
    is_acronym = (shapes_of(corpus.types) == ACRONYM) & (words >= 0)
    as_acronym = np.bincount(words[is_acronym], corpus.frequencies[is_acronym], size)
    is_acronym &= ((as_acronym >= _LEAST_AS_ACRONYM * lexicon.frequencies) & (lexicon.rows >= 0))[words]
    opens, closes, ends = (
        np.isin(spelling.forms, spelling.strings.add_strings(marks)) for marks in ("([", ")]", ")],;")
    )

    def surroundings(part: Part) -> Tally:
        """Count each acronym's id, followed by the run of words that may be its long form."""
        ids = np.pad(part.ids, _LONGEST + 2)
        at = np.flatnonzero(opens[ids])
        before, after = at[is_acronym[ids[at + 1]] & ends[ids[at + 2]]], at[is_acronym[ids[at - 1]]]
        leading = ids[before[:, None] - 1 - np.arange(_LONGEST)]
        leading = (leading * spelling.is_word[leading].cumprod(axis=1))[:, ::-1]
        trailing = ids[after[:, None] + 1 + np.arange(_LONGEST + 1)]
        lengths = spelling.is_word[trailing].argmin(axis=1)
        trailing *= closes[trailing[np.arange(len(after)), lengths]][:, None] & (
            np.arange(_LONGEST + 1) < lengths[:, None]
        )
        rows = np.block([[ids[before + 1, None], leading], [ids[after - 1, None], trailing[:, :-1]]]).astype(np.int32)
        starts = np.arange(len(rows)) * (_LONGEST + 1)
        spans = np.stack([starts, starts + _LONGEST + 1], axis=1).astype(np.int32)
        return Tally.of(rows.ravel(), numbers, spans, _LONGEST + 1)

    numbers = np.arange(len(words), dtype=np.int32)
    tally = Tally.added(job.map(lambda part: surroundings(part.load()), corpus.parts))
    types = np.unique(tally.rows)
    text = dict(zip(types.tolist(), spelling.strings.pick(spelling.written[types]), strict=True))
    found: dict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for (short, *run), count in zip(tally.rows.tolist(), tally.counts.tolist(), strict=True):
        tokens = [each for each in run if each]
        start = long_form_start(text[short], [text[each] for each in tokens], spelling.is_stop[tokens].tolist())
        if start is not None and not (run[0] and not run[-1] and start):  # what stands in brackets is taken whole
            found[int(words[short])][tuple(tokens[start:])] += count
    agreed = ((word, _agreed(long_forms, stem_of_type)) for word, long_forms in sorted(found.items()))
    return [Definition(word, long_form) for word, long_form in agreed if long_form]


def long_form_start(short: str, tokens: Sequence[str], is_stop: Sequence[bool]) -> int | None:
    """Return where an abbreviation's long form starts among some tokens that end with it, or None."""
    letters = "".join(filter(str.isalnum, short.removesuffix("s"))).lower()
    if len(letters) < 2 or not tokens or is_stop[-1] or sum(map(str.isupper, short)) < 2:
        return None
    starts = [start for start in range(len(tokens)) if not is_stop[start] and tokens[start].lower()[0] == letters[0]]
    if (
        starts
        and "".join(token[0] for token in tokens[-len(letters) :]).lower() == letters
        and not is_stop[-len(letters)]
    ):
        return len(tokens) - len(letters)
    starts = [start for start in starts if is_stop[start:].count(False) <= len(letters)]
    initials = {start: _most_initials(letters, tokens[start:], is_stop[start:]) for start in reversed(starts)}
    start = max(initials, key=initials.__getitem__, default=None)
    if start is None or letters in "".join(tokens[start:]).lower() or len("".join(tokens[start:])) < 2 * len(letters):
        return None
    needed = 1 if start == len(tokens) - 1 else _LEAST_INITIALS * len(letters)
    return start if initials[start] >= needed else None


def _most_initials(letters: str, tokens: Sequence[str], is_stop: Sequence[bool]) -> int:
    """Return the most letters that can be initials when they are found in order in some tokens.

    Every token but a stop word must give its first letter. If that cannot be, return -1.
    """
    reached = {0: 0}  # by the number of letters found, the most that were initials
    for token, may_pass in zip(map(str.lower, tokens), is_stop, strict=True):
        inside = {
            found + 1: initials + 1 for found, initials in reached.items() if letters[found : found + 1] == token[0]
        }
        for before, letter in pairwise(token):
            for found, initials in list(inside.items()):
                if letters[found : found + 1] == letter:
                    inside[found + 1] = max(inside.get(found + 1, 0), initials + (before == "-"))
        if may_pass:
            inside = {found: max(inside.get(found, 0), reached.get(found, 0)) for found in inside | reached}
        reached = inside
    return reached.get(len(letters), -1)


def _agreed(long_forms: Counter[tuple[int, ...]], stem_of_type: Array) -> tuple[int, ...]:
    """Return the commonest way to write the meaning that most definitions give, or () if they disagree."""
    meanings = {ids: stem_of_type[list(ids)].tobytes() for ids in long_forms}
    votes = Counter[bytes]()
    for ids, count in long_forms.items():
        votes[meanings[ids]] += count
    [(meaning, count)] = votes.most_common(1)
    if count < _LEAST_AGREEMENT * votes.total():
        return ()
    return max((ids for ids in long_forms if meanings[ids] == meaning), key=long_forms.__getitem__)
