"""One word in two corpora, either of which may lack it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from wordcompany.comparison.alignment import FEWEST_USES, Alignment
from wordcompany.comparison.settings import DifferingSetting, differing_settings, settings_note
from wordcompany.declaration import Result
from wordcompany.errors import Reason, UnknownWordError
from wordcompany.interruption import checkpoint
from wordcompany.model import Model
from wordcompany.queries.base import Neighbour
from wordcompany.queries.content import Content
from wordcompany.queries.vectors import WeightedContext, telling_contexts
from wordcompany.relations.keyness import log_ratio, signed_log_likelihood
from wordcompany.storage.members.words import NEVER_SEEN

_LACKS: dict[Reason, str] = {
    "never seen": "{word!r} is never used in {model}.",
    "too rare": "{word!r} is below the threshold for counting in {model}.",
    "stop word": "{word!r} is of a kind that {model} does not count.",
    "no contexts": "{word!r} has no contexts in {model}.",
    "not a term": "{word!r} was not counted as a term in {model}.",
}


class Usage(Result):
    model: str
    word: str | None = None
    """The word that the query matched in this model."""
    missing: Reason | None = None
    """Why this model has nothing to say of the word's company."""
    frequency: int | None = None
    """0 if the word was never seen; null if it was not counted."""
    per_million: float | None = None
    content: Content | None = None
    neighbours: list[Neighbour]
    contexts: list[WeightedContext]
    """The contexts that favour this corpus. The weight is the log-likelihood ratio G2."""


class Comparison(Result):
    word: str
    difference: float | None
    """From 0 (no more than chance) to 1 (no context in common); null if the word is too rare to tell."""
    keyness: float | None
    """The log-likelihood ratio G2 of the two frequencies: positive if the word is more typical of the first corpus.
    A word too rare to be counted in one gets the value nearest to 0 that its frequency there allows."""
    log_ratio: float | None
    """log2 of its rate in the first corpus over its rate in the second, taken in the same way."""
    note: str | None
    shared_neighbours: list[str]
    usages: list[Usage]
    differing_settings: list[DifferingSetting]


def compare_word(
    typed: str, names: Sequence[str], models: Sequence[Model], align: Callable[[], Alignment], topn: int
) -> Comparison:
    checkpoint()
    matched = [model.index_to_key[row] for model in models if (row := model.vocabulary.find(typed)) >= 0]
    if not matched:
        raise _unknown(typed, names, models)
    forms = [_known_form(model, [typed, *matched]) for model in models]
    usages = [_usage(*side, topn) for side in zip(names, models, forms, strict=True)]
    difference = None
    if not any(usage.missing for usage in usages):
        alignment, rows = align(), [model.vocabulary.row(form) for model, form in zip(models, forms, strict=True)]
        counts = alignment.counts(*rows)
        columns = np.flatnonzero(counts.any(axis=0))
        usages[0].contexts, usages[1].contexts = telling_contexts(alignment.contexts, columns, counts[:, columns], topn)
        value = alignment.difference(*rows)
        if not np.isnan(value) and all((usage.frequency or 0) >= FEWEST_USES for usage in usages):
            difference = value
    differing = differing_settings(models[0].settings, models[1].settings)
    keyness, ratio = _keyness(matched[0], usages, models)
    notes = [*_findings(matched[0], usages, difference), settings_note(differing)]
    second_neighbours = {neighbour.word for neighbour in usages[1].neighbours}
    return Comparison(
        word=matched[0],
        difference=difference,
        keyness=keyness,
        log_ratio=ratio,
        note=" ".join(notes).strip() or None,
        shared_neighbours=[neighbour.word for neighbour in usages[0].neighbours if neighbour.word in second_neighbours],
        usages=usages,
        differing_settings=differing,
    )


def _known_form(model: Model, forms: list[str]) -> str:
    """A corpus that lacks the form typed may still have its lemma, or the words of the term that it stands for."""
    rows = [model.vocabulary.find(form) for form in forms]
    merits = [(row >= 0, row != NEVER_SEEN, _is_phrase(form)) for row, form in zip(rows, forms, strict=True)]
    return forms[merits.index(max(merits))]


def _unknown(word: str, names: Sequence[str], models: Sequence[Model]) -> UnknownWordError:
    errors = []
    for model in models:
        try:
            model.vocabulary.row(word)
        except UnknownWordError as error:
            errors.append(error)
    message = "; ".join(dict.fromkeys(f"in {name}, {error}" for name, error in zip(names, errors, strict=True)))
    suggestions = dict.fromkeys(suggestion for error in errors for suggestion in error.suggestions)
    return UnknownWordError(message, word, errors[0].reason, list(suggestions))


def _usage(name: str, model: Model, form: str, topn: int) -> Usage:
    usage = Usage(model=name, neighbours=[], contexts=[])
    if (row := model.vocabulary.find(form)) >= 0:
        usage.word, usage.frequency = model.vocabulary.names[row], int(model.vocabulary.frequencies[row])
    try:
        model.vocabulary.row(form)
        usage.neighbours = model.most_similar(form, topn=topn).neighbours
        usage.content = model.content(form, topn)
    except UnknownWordError as error:
        usage.missing = error.reason
        if usage.missing == "never seen":
            usage.frequency = 0
    if usage.frequency is not None:
        usage.per_million = 1e6 * usage.frequency / _size(model)
    return usage


def _keyness(word: str, usages: list[Usage], models: Sequence[Model]) -> tuple[float | None, float | None]:
    """Return the word's G2 and log ratio between the corpora, or None twice if its frequencies cannot tell."""
    sizes = np.array([_size(model) for model in models], float)
    counts = np.array([[usage.frequency or 0] for usage in usages])
    for side, (usage, model) in enumerate(zip(usages, models, strict=True)):
        if usage.frequency is None:
            highest_possible = (
                model.vocabulary.frequencies[-1] if model.settings.max_words else model.settings.min_count - 1
            )
            at_equal_rates = counts[1 - side, 0] * sizes[side] / sizes[1 - side]
            if usage.missing != "too rare" or _is_phrase(word) or at_equal_rates <= highest_possible:
                return None, None
            counts[side] = highest_possible
    return signed_log_likelihood(counts, sizes)[0], log_ratio(counts, sizes)[0]


def _findings(word: str, usages: list[Usage], difference: float | None) -> Iterator[str]:
    first, second = usages
    if first.word and second.word and first.word != second.word:
        yield f"This compares {first.word!r} in {first.model} with {second.word!r} in {second.model}."
    if lacking := [_LACKS[usage.missing].format(word=word, model=usage.model) for usage in usages if usage.missing]:
        yield from lacking
    elif difference is None:
        rarer = min(usages, key=lambda usage: usage.frequency or 0)
        yield f"It is too rare to tell how the usage differs: its frequency in {rarer.model} is {rarer.frequency}."


def _is_phrase(word: str) -> bool:
    return len(word.split()) > 1


def _size(model: Model) -> int:
    return max(model.file.metadata.corpus.tokens, 1)
