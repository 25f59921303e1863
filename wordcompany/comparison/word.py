"""One word in two corpora, either of which may lack it."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from wordcompany.comparison.alignment import FEWEST_USES, Alignment
from wordcompany.comparison.settings import DifferingSetting, differing_settings, settings_note
from wordcompany.declaration import Result
from wordcompany.errors import Reason, UnknownWordError
from wordcompany.interruption import checkpoint
from wordcompany.matching.results import Match, Matcher, Uses
from wordcompany.model import Model
from wordcompany.queries.base import Neighbour
from wordcompany.queries.content import Content
from wordcompany.queries.vectors import WeightedContext, telling_contexts
from wordcompany.relations.keyness import log_ratio, signed_log_likelihood
from wordcompany.storage.members.words import NEVER_SEEN, STOP_WORD

_LACKS: dict[Reason, str] = {
    "never seen": "{word!r} is never used in {model}.",
    "too rare": "{word!r} is too rare in {model} to have neighbours there.",
    "rare or absent": "{word!r} is rare or absent in {model}.",
    "stop word": "{word!r} is of a kind that {model} does not count.",
    "no contexts": "{word!r} has no contexts in {model}.",
    "not a term": "{word!r} was not counted as a term in {model}.",
}


class Usage(Result):
    model: str
    word: str | None = None
    """The word of this model whose neighbours and content are shown."""
    missing: Reason | None = None
    """Why this model has nothing to say of the word's company."""
    frequency: int | None = None
    """How often the compared forms occur. It is null if the model knows only bounds, or did not count them."""
    per_million: float | None = None
    content: Content | None = None
    neighbours: list[Neighbour]
    contexts: list[WeightedContext]
    """The contexts that favour this corpus. The weight is the log-likelihood ratio G2."""
    frequency_at_least: int | None = None
    """A bound, in place of a frequency that is not known exactly."""
    frequency_at_most: int | None = None


class Comparison(Result):
    word: str
    forms: list[str]
    """The written forms whose every use is counted in both corpora. Older models do not list theirs."""
    difference: float | None
    """From 0 (used alike) to 1 (no context in common); null if it cannot be told, and then `note` says why."""
    keyness: float | None
    """G2 of the two frequencies, positive if the first corpus has the higher rate. It ranks words, and is no test."""
    log_ratio: float | None
    """log2 of its rate in the first corpus over its rate in the second."""
    is_bound: bool
    """Whether a frequency is not exact. Then `keyness` and `log_ratio` are the values nearest to 0 that it allows."""
    note: str | None
    shared_neighbours: list[str]
    usages: list[Usage]
    differing_settings: list[DifferingSetting]


def compare_word(
    typed: str,
    names: Sequence[str],
    models: Sequence[Model],
    matcher: Matcher,
    align: Callable[[], Alignment],
    topn: int,
) -> Comparison:
    checkpoint()
    word = _word_meant(typed, names, models)
    [match], printed = matcher.match([word]), printed_name(word, models)
    usages = [_usage(word, *side, topn) for side in zip(names, models, match.uses, strict=True)]
    difference = None
    if match.rows_agree and not any(usage.missing for usage in usages):
        alignment = align()
        counts = alignment.counts(match)
        columns = np.flatnonzero(counts.any(axis=0))
        usages[0].contexts, usages[1].contexts = telling_contexts(alignment.contexts, columns, counts[:, columns], topn)
        value = alignment.difference(match)
        if not np.isnan(value) and all(uses.least >= FEWEST_USES for uses in match.uses):
            difference = value
    differing = differing_settings(models[0].settings, models[1].settings)
    keyness, ratio = _keyness(match, models)
    notes = [_joined_rows(match, models), *_findings(printed, usages, match, difference), settings_note(differing)]
    second_neighbours = {neighbour.word.lower() for neighbour in usages[1].neighbours}  # capitals may differ
    return Comparison(
        word=printed,
        forms=match.forms,
        difference=difference,
        keyness=keyness,
        log_ratio=ratio,
        is_bound=keyness is not None and any(uses.exact is None for uses in match.uses),
        note=" ".join(filter(None, notes)) or None,
        shared_neighbours=[each.word for each in usages[0].neighbours if each.word.lower() in second_neighbours],
        usages=usages,
        differing_settings=differing,
    )


def printed_name(word: str, models: Sequence[Model]) -> str:
    """Return the name under which the models print a word. If they differ over its capitals, it gets none."""
    names = {model.vocabulary.names[row] for model in models if (row := model.key_to_index.get(word)) is not None}
    return names.pop() if len(names) == 1 else word


def _word_meant(typed: str, names: Sequence[str], models: Sequence[Model]) -> str:
    """Return the name of the row that a query opens. If the models disagree, their order does not decide."""
    matched = [model.index_to_key[row] for model in models if (row := model.vocabulary.find(typed)) >= 0]
    if not matched:
        raise _unknown(typed, names, models)
    return min(matched, key=lambda word: (word != typed, word.lower() != typed.lower(), len(word), word))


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


def _usage(word: str, name: str, model: Model, uses: Uses, topn: int) -> Usage:
    usage = Usage(model=name, frequency=uses.exact, neighbours=[], contexts=[])
    if uses.exact is None:
        usage.frequency_at_least, usage.frequency_at_most = uses.least or None, uses.most
    else:
        usage.per_million = 1e6 * uses.exact / _size(model)
    row = uses.rows[0] if uses.rows else model.vocabulary.find(word)
    if row < 0 or uses.most == 0:
        usage.missing = _why_rowless(word, row, uses)
        return usage
    usage.word, key = model.vocabulary.names[row], model.index_to_key[row]
    try:
        usage.neighbours = model.most_similar(key, topn=topn).neighbours
        usage.content = model.content(key, topn)
    except UnknownWordError as error:
        usage.missing = error.reason
    return usage


def _why_rowless(word: str, fate: int, uses: Uses) -> Reason:
    if uses.most == 0:
        return "never seen"
    if fate == STOP_WORD and " " not in word:
        return "stop word"
    if uses.most is None:
        return "not a term"
    return "rare or absent" if fate == NEVER_SEEN and not uses.least else "too rare"


def _keyness(match: Match, models: Sequence[Model]) -> tuple[float | None, float | None]:
    """Return the word's G2 and log ratio, at the counts nearest to equal rates. Both are None if the sign is open."""
    sizes = np.array([_size(model) for model in models], float)
    first, second = match.uses
    if first.exact is not None and second.exact is not None:
        counts = first.exact, second.exact
    elif second.most is not None and first.least / sizes[0] > second.most / sizes[1]:
        counts = first.least, second.most
    elif first.most is not None and second.least / sizes[1] > first.most / sizes[0]:
        counts = first.most, second.least
    else:
        return None, None
    column = np.array(counts)[:, None]
    return signed_log_likelihood(column, sizes)[0], log_ratio(column, sizes)[0]


def _joined_rows(match: Match, models: Sequence[Model]) -> str:
    """Return a sentence that names the words which were counted together for want of a list of forms, or nothing."""
    sides = zip(models, match.uses, strict=True)
    words = dict.fromkeys(model.vocabulary.names[row] for model, uses in sides for row in uses.rows)
    if match.forms or len(words) < 2:
        return ""
    return f"The models divide these words differently, so they are counted as one: {', '.join(words)}."


def _findings(word: str, usages: list[Usage], match: Match, difference: float | None) -> Iterator[str]:
    first, second = usages
    if first.word and second.word and first.word != second.word:
        yield f"The neighbours are those of {first.word!r} in {first.model} and {second.word!r} in {second.model}."
    if lacking := [_LACKS[usage.missing].format(word=word, model=usage.model) for usage in usages if usage.missing]:
        yield from lacking
    elif not match.rows_agree:
        yield "The models group these forms into different words, so their contexts are not compared."
    elif difference is None:
        yield "It is too rare to tell how the usage differs."


def _size(model: Model) -> int:
    return max(model.file.metadata.corpus.tokens, 1)
