"""The words that are most like a word, a phrase, or a sum of them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, overload

import numpy as np
from pydantic import BeforeValidator, Field

from wordcompany.declaration import Batch, Items, ResultCount, Word, WordResult, Words, query
from wordcompany.documents.subcorpus import Subcorpus
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.queries.base import Among, MeasureName, Neighbour, PartOfSpeech, SpaceChoice
from wordcompany.queries.documents import DocumentQueries, Where
from wordcompany.queries.wordings import Fields, WordingQueries, answer_in_groups
from wordcompany.spaces.base import Probe, Space
from wordcompany.spaces.candidates import Rows, are_candidates
from wordcompany.spaces.dense import unit
from wordcompany.spaces.measures import MEASURES

if TYPE_CHECKING:
    Subtracted = Words | None
else:
    Subtracted = Annotated[Words, BeforeValidator(lambda words: () if words is None else words)]
Exact = Annotated[bool, Field(description="Score every word. A rare word's stored list misses about 1 in 100.")]
_NEGLIGIBLE = 1e-6
_MOST_RECOUNTED_WORDS = 10_000  # by default, within a selection; this bounds time and memory, and is not tuned


class Neighbours(WordResult):
    """As in gensim, this is also a sequence of words and their scores."""

    expands = True
    space: str
    measure: str
    order: Literal["descending", "ascending"]
    """How the scores run; the closest word is always first."""
    neighbours: list[Neighbour]
    composed_of: list[str] | None = None
    """For a phrase that has no row: the words that were added up in its place."""

    def __iter__(self) -> Iterator[tuple[str, float]]:  # type: ignore[override]
        return ((each.word, each.score) for each in self.neighbours)

    def __len__(self) -> int:
        return len(self.neighbours)

    @overload
    def __getitem__(self, place: int) -> tuple[str, float]: ...
    @overload
    def __getitem__(self, place: slice) -> list[tuple[str, float]]: ...
    def __getitem__(self, place: int | slice) -> Any:
        return list(self)[place]


class _Question(NamedTuple):
    fields: Fields
    about: int | Probe
    """A row, or a sum of rows."""
    is_function_word: bool
    """Whether it is a function word or a number, or a sum of such, and so may have its like as neighbours."""


class NeighbourQueries(WordingQueries, DocumentQueries):
    @query(
        "GET", "/similar", {"word": ["cat"], "k": 10}, topic="similarity", cost="lookup",
        positive="word", negative="minus", topn="k",
    )  # fmt: skip
    def most_similar(
        self,
        positive: Annotated[Words, Field(min_length=1, description="Several words are added up.")],
        negative: Annotated[Subtracted, Field(description="Words to subtract.")] = (),
        topn: ResultCount = 10,
        space: SpaceChoice = None,
        measure: MeasureName = "cosine",
        among: Among = None,
        pos: PartOfSpeech = None,
        exact: Exact = False,
        where: Where = (),
    ) -> Neighbours:
        """The nearest neighbours of a word, or of a sum of words."""
        if subcorpus := self._subcorpus(where, space):
            return self._neighbours_within(subcorpus, positive, negative or (), topn, measure, among, pos)
        chosen = self.space(space)
        question = self._question(chosen, positive, negative or ())
        candidates = self._candidates(among, pos) if question.is_function_word else self._content_candidates(among, pos)
        [answer] = self._answers_among([question], topn, chosen, measure, candidates, exact)
        return Neighbours.model_validate(answer)

    @query("POST", "/similar/batch", {"words": ["cat", "beer"], "k": 5}, topic="similarity", topn="k")
    def most_similar_batch(
        self,
        words: Items[Word],
        topn: ResultCount = 10,
        space: SpaceChoice = None,
        measure: MeasureName = "cosine",
        among: Among = None,
        pos: PartOfSpeech = None,
        exact: Exact = False,
        where: Where = (),
    ) -> Batch[Neighbours]:
        """The neighbours of each of many words."""
        if subcorpus := self._subcorpus(where, space):
            return Batch[Neighbours].of(
                lambda word: self._neighbours_within(subcorpus, [word], [], topn, measure, among, pos), words
            )
        chosen, candidates = self.space(space), self._candidates_by_kind(among, pos)
        return answer_in_groups(
            Batch[Neighbours],
            words,
            lambda word: self._question(chosen, [word], []),
            lambda questions: self._answers(questions, topn, chosen, measure, candidates, exact),
        )

    @query("GET", "/analogy", {"a": "man", "b": "king", "c": "woman"}, topic="similarity", topn="k")
    def analogy(
        self,
        a: Word,
        b: Word,
        c: Word,
        topn: ResultCount = 10,
        space: SpaceChoice = None,
        among: Among = None,
        pos: PartOfSpeech = None,
    ) -> Neighbours:
        """a is to b as c is to what? The neighbours of b + c - a."""
        return self.most_similar([b, c], [a], topn, space, among=among, pos=pos)

    def _neighbours_within(
        self,
        subcorpus: Subcorpus,
        added: Sequence[str],
        subtracted: Sequence[str],
        topn: int,
        measure: str,
        among: Among,
        pos: PartOfSpeech,
    ) -> Neighbours:
        """Count the words asked about, and apart from them the candidates, whose counts serve the next query too."""
        rows = np.unique([row for word in (*added, *subtracted) for row in self._wording(self.sparse, word).rows])
        asked = subcorpus.space(rows, self.candidates)
        if not asked.lengths[rows].all():
            raise subcorpus.no_contexts(int(rows[asked.lengths[rows].argmin()]))
        question = self._question(asked, added, subtracted)
        if isinstance(question.about, int):
            question = question._replace(about=asked.probe(question.about))
        candidates = self._candidates_within(subcorpus.frequencies, among, pos, question.is_function_word)
        searched = subcorpus.searched_space(candidates, self.candidates)
        [answer] = self._answers_among([question], topn, searched, measure, candidates, True, subcorpus.frequencies)
        return Neighbours.model_validate(answer)

    def _candidates_within(self, frequencies: Array, among: Among, pos: PartOfSpeech, is_function_word: bool) -> Array:
        """Choose candidates by the rules for the whole corpus, from their frequencies in some documents."""
        rows = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
        if among is None:
            is_chosen = are_candidates(frequencies[rows], self.vocabulary.is_name[rows], self.vocabulary.is_term[rows])
            rows = rows[is_chosen & (frequencies[rows] >= self.settings.min_count)]
            if not is_function_word and pos not in ("p", "c", "x"):
                rows = rows[~self.candidates.is_function_word[rows]]
        if pos:
            rows = rows[np.isin(rows, self._candidates("all", pos))]
        return np.sort(rows[: None if among == "all" else among or _MOST_RECOUNTED_WORDS])

    def _question(self, space: Space, added: Sequence[str], subtracted: Sequence[str]) -> _Question:
        wordings = [self._wording(space, word) for word in (*added, *subtracted)]
        if len(wordings) == 1 and not wordings[0].is_composed:
            [row] = wordings[0].rows
            return _Question(self._named(row, added[0]), row, bool(self.candidates.is_function_word[row]))
        checkpoint()
        signs = [1] * len(added) + [-1] * len(subtracted)
        rows = [row for wording in wordings for row in wording.rows]
        weights = [
            sign / len(wording.rows) ** 0.5 for sign, wording in zip(signs, wordings, strict=True) for _ in wording.rows
        ]
        vector = space.combine(rows, weights)
        if np.abs(vector).max() < _NEGLIGIBLE:
            raise InvalidQueryError("the words cancel each other out")
        names = [wording.name for wording in wordings]
        name = " - ".join([" + ".join(names[: len(added)]), *names[len(added) :]])
        # "heart surgery" is a fine neighbour of the phrase "heart surgeon", though not of "heart".
        probe = Probe(unit(vector), rows, finds_their_terms=len(wordings) == 1 < len(rows))
        added_rows = [row for wording in wordings[: len(added)] for row in wording.rows]
        is_function_word = bool(self.candidates.is_function_word[added_rows].all())
        return _Question({"word": name, "composed_of": self._composed_of(wordings)}, probe, is_function_word)

    def _candidates_by_kind(self, among: Among, pos: PartOfSpeech) -> dict[bool, Rows]:
        """Return the rows to search, by whether the question is about a function word."""
        return {False: self._content_candidates(among, pos), True: self._candidates(among, pos)}

    def _answers(
        self,
        questions: Sequence[_Question],
        topn: int,
        space: Space,
        measure: str,
        candidates: dict[bool, Rows],
        exact: bool,
    ) -> list[Fields]:
        """Answer the questions in order. Those of one kind share their candidates, and so are answered together."""
        answers = {}
        for kind in {question.is_function_word for question in questions}:
            of_kind = [question for question in questions if question.is_function_word == kind]
            answers[kind] = iter(self._answers_among(of_kind, topn, space, measure, candidates[kind], exact))
        return [next(answers[question.is_function_word]) for question in questions]

    def _answers_among(
        self,
        questions: Sequence[_Question],
        topn: int,
        space: Space,
        measure: str,
        candidates: Rows,
        exact: bool,
        frequencies: Array | None = None,
    ) -> list[Fields]:
        """Answer each question from its stored list of neighbours if that suffices, and the rest by one search."""
        rows = [about for _, about, _ in questions if isinstance(about, int) and not exact]
        listed = space.listed(rows, topn, candidates, measure)
        stored_lists = [listed.get(about) if isinstance(about, int) else None for _, about, _ in questions]
        unlisted = [
            about for (_, about, _), stored_list in zip(questions, stored_lists, strict=True) if not stored_list
        ]
        probes = [space.probe(about) if isinstance(about, int) else about for about in unlisted]
        searches = space.search(probes, topn, candidates, measure)

        order = "ascending" if MEASURES[measure].is_distance else "descending"
        shared_fields = {"space": space.name, "measure": measure, "order": order}
        uses = (self.vocabulary.frequencies if frequencies is None else frequencies).data
        words, answers = self.vocabulary.names, []
        for question, stored_list in zip(questions, stored_lists, strict=True):
            neighbour_rows, scores = stored_list or (array.tolist() for array in next(searches))
            neighbours = [
                {"word": words[row], "score": score, "frequency": uses[row]}
                for row, score in zip(neighbour_rows, scores, strict=True)
            ]
            answers.append({**question.fields, **shared_fields, "neighbours": neighbours})
        return answers
