"""Infers what an unknown word probably means from a few sentences that use it."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany import limits
from wordcompany.declaration import Result, ResultCount, Word, query
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.queries.base import Among, ModelBase, Neighbour, PartOfSpeech, model_part
from wordcompany.spaces.base import Probe
from wordcompany.spaces.dense import unit
from wordcompany.storage.members.words import SPLITS_AT_MARKS
from wordcompany.text.string_table import unpack_strings
from wordcompany.text.tokeniser import are_words, tokenise

Sentences = Annotated[
    list[Annotated[str, Field(max_length=limits.MAX_SENTENCE_LENGTH)]],
    Field(min_length=1, max_length=limits.MAX_SENTENCES),
]
# These are judgements, not tuned.
_LONGEST_ENDING = 2  # scrumpy is also found in scrumpys
_HALF_WEIGHT_PROBABILITY = 5e-4  # rarer words weigh more, as in Arora, Liang and Ma (2017)
_STAND_INS = 30  # this many words that keep the same company are added to the clues
_USES_PER_PRUNED_COUNT = 150  # a stand-in needs this many uses for each step that --min-pair-count is above 1
_LECTURE_EXAMPLE = [
    "It was authentic scrumpy, rather sharp and very strong.",
    "We could taste a famous local product: scrumpy.",
    "We spent hours in the pub drinking scrumpy.",
]


class Clue(Result):
    word: str
    count: int
    weight: float


class Inference(Result):
    word: str
    occurrences: int
    space: str
    clues: list[Clue]
    """The known words that stood near it."""
    neighbours: list[Neighbour]


class InferenceQueries(ModelBase):
    @query(
        "POST", "/infer", {"word": "scrumpy", "sentences": _LECTURE_EXAMPLE}, topic="similarity", cost="bulk", topn="k"
    )
    def infer(
        self, word: Word, sentences: Sentences, topn: ResultCount = 10, among: Among = None, pos: PartOfSpeech = None
    ) -> Inference:
        """The likely neighbours of a word, judged only by the sentences given."""
        space, own_row = self.default_space, self.vocabulary.find(word)
        windows = [window for sentence in sentences for window in self._windows(word, sentence)]
        if not windows:
            raise InvalidQueryError(f"{word!r} does not occur in the sentences")
        seen = Counter(
            row for window in windows for row in window if row >= 0 and row != own_row and space.lengths[row]
        )
        if not seen:
            raise InvalidQueryError(f"no word that stands near {word!r} is known to the model")
        rows, counts = np.array(seen.most_common()).T
        frequencies = self.vocabulary.frequencies
        weights = np.sqrt(counts) / (1 + frequencies[rows] / frequencies.sum() / _HALF_WEIGHT_PROBABILITY)
        vector = unit(space.combine(rows, weights))

        # The clues give the topic. Words that keep the same company give the kind of thing.
        by_row = np.zeros(self.file.word_count + 1, np.float32)
        by_row[rows] = weights
        if (company := by_row[self.context_rows]).any():
            fits = Probe(company, [own_row, *rows.tolist()])
            stand_ins, scores = self.sparse.nearest(fits, _STAND_INS, self._little_pruned_rows())
            vector = unit(vector + unit(space.combine(stand_ins, scores.clip(0))))
        found = space.nearest(Probe(vector, [own_row]), topn, self._candidates_near(own_row, among, pos))
        clues = [
            Clue(word=self.vocabulary.names[row], count=count, weight=weight)
            for row, count, weight in zip(rows, counts, weights, strict=True)
        ]
        return Inference(
            word=self.vocabulary.normalise(word),
            occurrences=len(windows),
            space=space.name,
            clues=sorted(clues, key=lambda clue: -clue.weight),
            neighbours=self._neighbours(*found),
        )

    @model_part
    def _splits_at_marks(self) -> bool:
        return bool(self.file.array(SPLITS_AT_MARKS)[0])

    def _little_pruned_rows(self) -> Array:
        """Return the candidates that pruning has left enough of. A row with only a few contexts would fit anything."""
        rows = self.sparse.candidates.default
        whole = rows[self.vocabulary.frequencies[rows] >= _USES_PER_PRUNED_COUNT * (self.settings.min_pair_count - 1)]
        return whole if len(whole) else rows

    def _windows(self, word: str, sentence: str) -> Iterator[list[int]]:
        """Yield the rows around each use. Stop words keep their places here, so the window is twice as wide."""
        checkpoint()
        target, words, reach = self._words_of(word), self._words_of(sentence), 2 * self.settings.window
        rows, spelled = [self.vocabulary.find(form) for form in words], " ".join(target)
        for at in range(len(words) if target else 0):
            end = at + len(target)
            text = " ".join(words[at:end])
            inflected = rows[at] < 0 and text.startswith(spelled) and len(text) <= len(spelled) + _LONGEST_ENDING
            if text == spelled or inflected or 0 <= rows[at] == self.vocabulary.find(word):
                yield rows[max(at - reach, 0) : at] + rows[end : end + reach]

    def _words_of(self, text: str) -> list[str]:
        tokens = tokenise(
            self.vocabulary.normalise(text).encode(errors="replace"),
            self.settings,
            splits_at_marks=self._splits_at_marks,
        )
        forms = unpack_strings(tokens.types)
        return [forms[token] for token in tokens.ids[are_words(tokens.types, self.settings)[tokens.ids]].tolist()]
