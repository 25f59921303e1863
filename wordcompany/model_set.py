"""Several models side by side, and how a word's usage differs between two of them."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import compress
from typing import Annotated

import numpy as np
from pydantic import Field

from wordcompany.comparison.alignment import FEWEST_USES, Alignment
from wordcompany.comparison.settings import DifferingSetting, differing_settings, settings_note
from wordcompany.comparison.word import Comparison, compare_word, printed_name
from wordcompany.declaration import Result, ResultCount, Word, query
from wordcompany.errors import InvalidQueryError
from wordcompany.matching import choose_matcher
from wordcompany.matching.results import Matcher
from wordcompany.model import Model
from wordcompany.numeric.ranking import best
from wordcompany.queries.words import Floor, ModelInfo

ModelName = Annotated[Word | None, Field(description="A name from /models. By default the first, or the first two.")]
# Rarer words are not compared by default. This floor and the share below are judgements, not tuned.
_FLOOR = 100
_LEAST_COMPARED = 0.1  # in small corpora the floor drops, so as to keep this share of the words
_NO_DIFFERENCE = "No word has a difference above 0."
_NO_TEST = (
    "These are sizes, not tests: two halves of one corpus differ too. For a test, build one model of both corpora "
    "with --examples all, and ask for its keywords or shifts."
)
_NONE_COMPARED = "No word can be compared at a frequency of {} or more in both corpora."


class NamedModel(ModelInfo):
    name: str


class ModelList(Result):
    models: list[NamedModel]


class Difference(Result):
    word: str
    difference: float
    frequency1: int
    frequency2: int
    forms: list[str]
    """The written forms that both frequencies count. Older models do not list theirs."""


class Differences(Result):
    model1: str
    model2: str
    min_frequency: int
    compared: int
    """How many words reach that frequency in both."""
    median_difference: float | None
    words: list[Difference]
    differing_settings: list[DifferingSetting]
    note: str | None


def _matcher(first: Model, second: Model) -> Matcher:
    return choose_matcher((first.file, second.file), (first.vocabulary, second.vocabulary))


class ModelSet:
    def __init__(self, models: Mapping[str, Model]) -> None:
        self.by_name = dict(models)
        self._matcher = lru_cache(maxsize=4)(_matcher)
        self._alignment = lru_cache(maxsize=4)(lambda one, other: Alignment(one, other, self._matcher(one, other)))

    def __getitem__(self, name: str | None) -> Model:
        """Return the model of that name, or the first model if no name is given."""
        if name is not None and name not in self.by_name:
            raise InvalidQueryError(f"no model is called {name!r}: choose from {', '.join(self.by_name)}")
        return self.by_name[name or next(iter(self.by_name))]

    @query("GET", "/models", {}, topic="comparison", cost="lookup", across_models=True)
    def models(self) -> ModelList:
        """Every model that is served."""
        return ModelList(models=[NamedModel(name=name, **vars(model.info())) for name, model in self.by_name.items()])

    @query("GET", "/compare", {"word": "cat"}, topic="comparison", across_models=True, topn="k")
    def compare(
        self, word: Word, model1: ModelName = None, model2: ModelName = None, topn: ResultCount = 10
    ) -> Comparison:
        """How a word's frequency, neighbours, contexts and content differ between two corpora. One may lack it.

        This is no test. For one, build one model of both corpora with --examples all, and ask /keywords.
        """
        names = self._two(model1, model2)
        models = self[names[0]], self[names[1]]
        return compare_word(word, names, models, self._matcher(*models), lambda: self._alignment(*models), topn)

    @query("GET", "/compare/words", {"k": 10}, topic="comparison", cost="bulk", across_models=True, topn="k")
    def differences(
        self, model1: ModelName = None, model2: ModelName = None, topn: ResultCount = 50, min_frequency: Floor = None
    ) -> Differences:
        """The words whose usage differs most between two corpora, allowing for frequency and corpus size.

        This is no test. For one, build one model of both corpora with --examples all, and ask /shifts.
        """
        names = self._two(model1, model2)
        first, second = self[names[0]], self[names[1]]
        alignment = self._alignment(first, second)
        lower_frequencies = alignment.lower_frequencies
        commonest = int(np.quantile(lower_frequencies, 1 - _LEAST_COMPARED)) if len(lower_frequencies) else 0
        floor = min_frequency or max(min(_FLOOR, commonest), FEWEST_USES)
        differing = differing_settings(first.settings, second.settings)
        kept = alignment.shared_words(floor)
        kept = list(compress(kept, ~np.isnan(alignment.differences(kept))))
        differences = alignment.differences(kept)
        ranked = best(differences, topn)
        finding = _NO_TEST
        if not differences.any():
            finding = _NO_DIFFERENCE if len(kept) else _NONE_COMPARED.format(floor)
        return Differences(
            model1=names[0],
            model2=names[1],
            min_frequency=floor,
            compared=len(kept),
            median_difference=float(np.median(differences)) if len(kept) else None,
            words=[
                Difference(
                    word=printed_name(kept[place].word, (first, second)),
                    difference=differences[place],
                    frequency1=kept[place].frequencies[0],
                    frequency2=kept[place].frequencies[1],
                    forms=kept[place].match.forms,
                )
                for place in ranked.tolist()
            ],
            differing_settings=differing,
            note=f"{finding} {settings_note(differing)}".strip(),
        )

    def _two(self, first: str | None, second: str | None) -> tuple[str, str]:
        """Fill in the names of the two models to compare. A lone model is compared with itself."""
        names = list(self.by_name)
        first = first or next((name for name in names if name != second), names[0])
        return first, second or next((name for name in names if name != first), first)
