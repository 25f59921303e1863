"""The examples of /docs, made to work on the model that is served."""

from typing import Any

import numpy as np

from wordcompany import Model
from wordcompany.declaration import Query

_NAMING_WORDS = {"word", "words", "word1", "word2", "a", "b", "c", "terms", "pairs"}
_COMMONEST = 200  # the words among which stand-ins are chosen; a judgement


def example_for(query: Query, model: Model) -> dict[str, Any]:
    """Return a query's example, with words of the model standing in for those that it lacks."""
    spare_words = _telling_words(model)
    example = dict(query.example)
    if "sentences" in example:  # its word is meant to be unknown, and the words around it must not be
        if not any(word in model for sentence in example["sentences"] for word in sentence.split()):
            example["sentences"] = [" ".join([example["word"], *spare_words[:5]])]
        return example
    stand_ins: dict[str, str] = {}

    def known(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: known(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return list(map(known, value))
        if value in model or not spare_words:
            return value
        return stand_ins.setdefault(value, spare_words[len(stand_ins) % len(spare_words)])

    if "prefix" in example and spare_words and not model.words(example["prefix"], limit=1).words:
        example["prefix"] = spare_words[0][:2]
    return {name: known(value) if name in _NAMING_WORDS else value for name, value in example.items()}


def _telling_words(model: Model) -> list[str]:
    """Return common words that have a vector, those with most content first."""
    rows = np.flatnonzero(model.default_space.lengths)[:_COMMONEST]
    by_content = rows[np.argsort(-model.kl_excess[rows], kind="stable")]
    return [model.vocabulary.names[row] for row in by_content.tolist()]
