"""Counts dependency contexts, in place of windows."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.block_table import Table, count_pairs, pair_keys
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.errors import InputError, SettingsError
from wordcompany.numeric.kernel import Array
from wordcompany.relations.grammar.links import Contexts
from wordcompany.relations.grammar.trees import dependency_contexts, spell_context, tree_links
from wordcompany.settings import CountSettings
from wordcompany.storage.members import Member, matrix
from wordcompany.storage.members.sketch import DEPENDENCY_KEYS
from wordcompany.text.string_table import pack_strings

_BYTES_PER_CONTEXT = 64


def parsed_links(part: Part, spelling: Spelling) -> Array:
    """Return the links of a part's parse, or none if it has no parse."""
    if part.heads is None or part.relations is None:
        return np.empty((0, 4), np.int32)
    return tree_links(part.heads, part.relations, spelling.is_word[part.ids])


def count_dependencies(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, cuts: Sequence[int], settings: CountSettings, job: Job
) -> tuple[Table, dict[Member, Array]]:
    """Return the table of words by dependency contexts, and the members that describe its columns."""
    if not corpus.parsed:
        raise SettingsError(
            f"--context-type {settings.context_type} needs a parsed corpus: read CoNLL-U, or add --annotate spacy:MODEL"
        )
    row_of_type = lexicon.by_type(lexicon.rows)

    def each_part(function: Callable[[Part, Contexts], Array]) -> Iterator[Array]:
        def run(part: Part) -> Array:
            words, rows = lexicon.word_of_type[part.ids], row_of_type[part.ids]
            return function(part, dependency_contexts(parsed_links(part, spelling), words, rows, settings.context_type))

        results = job.map(lambda stored: run(stored.load()), corpus.parts)
        return iter(job.progress("Counting dependencies", results, corpus.parts))

    keys, frequencies, names = _choose_columns(_survey(each_part(_tally), job), lexicon, settings)
    in_order = keys.argsort()
    known, columns = np.append(keys[in_order], -1), np.append(in_order, -1)

    def pairs(part: Part, contexts: Contexts) -> Array:
        places = known[:-1].searchsorted(contexts.keys)
        context_columns = np.where(known[places] == contexts.keys, columns[places], -1)
        numbers, rows = contexts._replace(keys=context_columns).with_terms(part.terms, len(part.ids))
        return pair_keys(rows, context_columns[numbers])

    rows = dict(zip(lexicon.words, lexicon.rows.tolist(), strict=True))
    return count_pairs(each_part(pairs), cuts, len(keys), job), {
        matrix.CONTEXTS: pack_strings(names),
        matrix.CONTEXT_ROWS: np.array([rows.get(name, -1) for name in names], np.int32),
        matrix.CONTEXT_FREQUENCIES: frequencies,
        DEPENDENCY_KEYS: keys,
    }


def _tally(_: Part, contexts: Contexts) -> Array:
    """Return two rows: the distinct keys of some contexts, and how often each occurs."""
    return np.stack(np.unique(contexts.keys[(contexts.rows >= 0) & (contexts.keys >= 0)], return_counts=True))


def _survey(of_parts: Iterable[Array], job: Job) -> Array:
    """Return the sum of the parts' tallies. They are merged as they come, so that few are held at once."""
    tallies = [np.empty((2, 0), np.int64)]
    for tally in of_parts:
        tallies.append(tally)
        if sum(waiting.shape[1] for waiting in tallies[1:]) > tallies[0].shape[1] // 2:
            tallies = [_sum_tallies(tallies)]
            job.require(tallies[0].shape[1] * _BYTES_PER_CONTEXT, f"{tallies[0].shape[1]:,} distinct contexts")
    return _sum_tallies(tallies)


def _sum_tallies(tallies: list[Array]) -> Array:
    keys, counts = np.concatenate(tallies, axis=1)
    distinct, numbers = np.unique(keys, return_inverse=True)
    return np.stack([distinct, np.bincount(numbers, counts).astype(np.int64)])


def _choose_columns(survey: Array, lexicon: Lexicon, settings: CountSettings) -> tuple[Array, Array, list[str]]:
    """Return the key, frequency and name of each context that gets a column, the commonest first."""
    keys, frequencies = survey
    most = None if settings.contexts == "all" else settings.contexts
    floor = np.sort(frequencies)[-most] if most and most < len(keys) else 0
    common = frequencies >= max(settings.min_count, floor)
    if not common.any():
        raise InputError(f"no context is left: none occurs {settings.min_count} times; lower --min-count")
    keys, frequencies = keys[common], frequencies[common]
    names = [spell_context(key, lexicon.words) for key in keys.tolist()]
    chosen = sorted(range(len(keys)), key=lambda place: (-frequencies[place], names[place]))[:most]
    return keys[chosen], frequencies[chosen], [names[place] for place in chosen]
