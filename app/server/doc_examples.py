"""The examples of /docs, made to run on the model that is served, and to show what each query is for."""

from functools import cached_property
from typing import Any

import numpy as np

from wordcompany import Model
from wordcompany.declaration import QUERIES, Query
from wordcompany.errors import InvalidQueryError
from wordcompany.numeric.kernel import Array
from wordcompany.text.word_classes import WordClass

type Example = dict[str, Any]
type _Pair = tuple[str, str]

# These numbers are judgements, not tuned.
_WELL_KNOWN = 50  # uses
_TRIED = 60  # the candidates among which telling words are looked for
_LINKS = 3
_SENTENCES = 5


class DocExamples:
    """Gives each query's own example on a model of general English, and one in the model's words on any other."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def example_for(self, query: Query) -> Example:
        example = dict(query.example)
        example |= {name: value for name, value in self._selection.items() if name in example}
        if self._knows_general_english:
            return example
        if "sentences" in example:
            return example | {"sentences": self._sentences_with(example["word"])}
        own = self._arguments_for(query)
        return {name: _shaped_like(value, own[name]) if name in own else value for name, value in example.items()}

    def _arguments_for(self, query: Query) -> Example:
        """Return a value for every parameter that names words, chosen to suit the query."""
        pairs = {"hypernyms": self._is_a_pairs, "opposites": self._opposites}.get(query.topic) or self._similar_pairs
        first, second = pairs[0]
        analogous = self._opposites if len(self._opposites) > 1 else self._similar_pairs
        return {
            "word": second if query.name == "hyponyms" else first,
            "q": query.example.get("q") if query.name == "search" else first,
            "words": [first, second],
            "word1": first,
            "word2": second,
            "pairs": [{"word1": one, "word2": other} for one, other in pairs],
            "terms": list(dict.fromkeys(word for pair in pairs for word in pair)),
            "prefix": first[:3],
            "a": analogous[0][0],
            "b": analogous[0][1],
            "c": analogous[-1][0],
        }

    @cached_property
    def _selection(self) -> Example:
        """Return `where` and `by` for the field with the fewest values, and if possible more than one."""
        try:
            fields = self._model.fields().fields
        except InvalidQueryError:
            return {}
        field = min(fields, key=lambda field: (field.values[0].value is None, field.distinct == 1, field.distinct))
        return {"where": [f"{field.name}={field.values[0].value}"], "by": field.name}

    @cached_property
    def _knows_general_english(self) -> bool:
        vocabulary = self._model.vocabulary
        rows = [vocabulary.find(word) for word in QUERIES["taxonomy"].example["terms"]]
        return all(row >= 0 and vocabulary.frequencies[row] >= _WELL_KNOWN for row in rows)

    @cached_property
    def _telling_words(self) -> list[str]:
        """Return the key terms that have a vector, single common nouns first, or else the commonest words."""
        vocabulary, lengths = self._model.vocabulary, self._model.default_space.lengths
        rows = [vocabulary.row(term.word) for term in self._model.terms(_TRIED).results]
        rows.sort(key=lambda row: vocabulary.is_term[row] or vocabulary.classes[row] != WordClass.NOUN)
        rows = [row for row in rows if lengths[row]] or np.argsort(lengths == 0, kind="stable")[:_TRIED].tolist()
        return [vocabulary.names[row] for row in rows]

    @cached_property
    def _similar_pairs(self) -> list[_Pair]:
        """Return a few words, each with its nearest neighbour, or with itself if it has none."""
        words = self._telling_words[:_LINKS]
        answers = [item.result for item in self._model.most_similar_batch(words, 1).results]
        return [
            (word, answer.neighbours[0].word if answer and answer.neighbours else word)
            for word, answer in zip(words, answers, strict=True)
        ]

    @cached_property
    def _is_a_pairs(self) -> list[_Pair]:
        """Return the links with most evidence, of the common nouns that patterns most often name as a kind."""
        is_noun = self._model.vocabulary.classes == WordClass.NOUN
        often_matched = np.lexsort((self._model.is_a.as_x, is_noun))[::-1]
        links = [
            (found.score * len(found.evidence), word, found.word)
            for word in self._names_with_vectors(often_matched)
            for found in self._model.hypernyms(word, 1).results
        ]
        return _surest(links)

    @cached_property
    def _opposites(self) -> list[_Pair]:
        if not self._model.coordination.present:
            return []
        classes = self._model.vocabulary.classes
        adjectives_first = np.argsort(classes != WordClass.ADJ, kind="stable")
        links = [
            (found.score, word, found.word)
            for word in self._names_with_vectors(adjectives_first)
            for found in self._model.antonyms(word, 1).results
        ]
        return _surest(links)

    def _names_with_vectors(self, rows: Array) -> list[str]:
        usable = rows[self._model.default_space.lengths[rows] > 0]
        return [self._model.vocabulary.names[row] for row in usable[:_TRIED].tolist()]

    def _sentences_with(self, made_up: str) -> list[str]:
        """Hide a real word behind a made-up one, in its own sentences or else among its contexts."""
        word = self._telling_words[0]
        lines = self._model.examples(word, _SENTENCES).examples
        if len(lines) == _SENTENCES:
            return [line.left + made_up + line.right for line in lines]
        contexts = [each.context for each in self._model.content(word, _SENTENCES).contexts]
        clues = [context for context in contexts if context in self._model] or [word]
        return [" ".join([made_up, *(self._model.vocabulary.bare(self._model.key_to_index[clue]) for clue in clues)])]


def _surest(links: list[tuple[float, str, str]]) -> list[_Pair]:
    """Return the pairs with the best scores, none of them twice in either order."""
    pairs: dict[frozenset[str], _Pair] = {}
    for _, first, second in sorted(links, reverse=True):
        pairs.setdefault(frozenset((first, second)), (first, second))
    return list(pairs.values())[:_LINKS]


def _shaped_like(declared: Any, value: Any) -> Any:
    return [value] if isinstance(declared, list) and not isinstance(value, list) else value
