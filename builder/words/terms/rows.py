"""Finds every use of the terms, names them, and gives them rows among the words."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from wordcompany import limits
from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling, number_normalised
from wordcompany.builder.words.terms.abbreviations import Definition, find_definitions
from wordcompany.builder.words.terms.discovery import discover, least_uses
from wordcompany.builder.words.terms.sequences import Finder, Tally
from wordcompany.builder.words.terms.stems import Phrase, Stems
from wordcompany.builder.words.written_forms import storable_strings
from wordcompany.errors import InputError
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.text.characters import normalise
from wordcompany.text.tokeniser import FILE, FIRST_TOKEN, tokenise
from wordcompany.text.word_classes import LETTERS, WordClass
from wordcompany.text.word_lists import read_term_list

# A term keeps its plural, as human rights does, if it has this many uses and under this share of them are singular.
# Both figures are judgements, not tuned.
_TELLING_USES, _SINGULAR_SHARE = 20, 0.05
_KEPT_CLASSES = {WordClass.PROPN, WordClass.NONE, WordClass.ADP, WordClass.ADV, WordClass.PART}  # as of next to
_FALSE_SPACE = re.compile(r" (?=[,.;:!?%+#)\]]|'[sS]\b)|(?<=[(\[]) |(?<=\w') ")


@dataclass(frozen=True, slots=True)
class Term:
    name: str
    stems: str
    """The term as it is spelled with every noun in the singular."""
    spelling: str
    frequency: int
    word_class: int
    words: list[int]
    """The number of each of its words in the lexicon, or -1."""
    head: int
    """The place of its head among its words."""
    forms: dict[str, int]
    """The count of each way in which the text writes it."""


class Abbreviation(NamedTuple):
    row: int
    long_form: str
    long_row: int
    """The long form's row, or -1 if it has none."""


class Terms(NamedTuple):
    by_row: dict[int, Term]
    abbreviations: list[Abbreviation]


def add_terms(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, settings: CountSettings, job: Job
) -> tuple[Corpus, Lexicon, Terms]:
    """Return the corpus with the uses of the terms marked, the lexicon with rows for them, and the terms."""
    listed = [] if settings.phrases == "auto" else _read_list(spelling, settings)
    least = least_uses(corpus, settings.min_count)
    stems = Stems.of(corpus, spelling, lexicon, settings, least)
    if settings.max_words:  # a term must be as common as the words that get rows
        least = max(least, int(lexicon.row_frequencies[-1]))
    found, definitions = _find_phrases(corpus, spelling, lexicon, stems, least, job)
    asked = {tuple(stems.of_string[forms].tolist()) for forms in listed}
    phrases = sorted(asked.union(found))
    uses, variants = _find_uses(corpus, spelling, phrases, stems, job)
    storable = storable_strings(corpus, spelling, settings.min_count)
    forms = _written_forms(phrases, variants, storable, spelling)
    terms = _describe(phrases, variants, forms, stems, spelling, lexicon, settings) if phrases else {}
    if asked and not any(phrases[number] in asked for number in terms):
        job.note(f"No term of {settings.phrases} occurs in the corpus as often as --min-count asks.")

    order = sorted(terms, key=lambda number: (-terms[number].frequency, terms[number].name))
    lexicon, term_rows = _with_rows_for(lexicon, [terms[number].frequency for number in order])
    row_of_phrase, head_of_phrase = np.full((2, len(phrases)), -1, np.int32)
    row_of_phrase[order], head_of_phrase[order] = term_rows, [terms[number].head for number in order]

    def with_uses(number: int) -> Stored[Part]:
        starts, ends, phrase = uses[number].load()[0].T
        spans = np.stack([starts, ends, starts + head_of_phrase[phrase], row_of_phrase[phrase]], axis=1)
        return job.scratch.put(corpus.parts[number].load()._replace(terms=spans[spans[:, 3] >= 0]))

    corpus = replace(corpus, parts=list(job.map(with_uses, range(len(uses)))))
    by_row = {row: terms[number] for row, number in zip(term_rows.tolist(), order, strict=True)}
    row_of = dict(zip(phrases, row_of_phrase.tolist(), strict=True))
    definitions = [each for each in definitions if storable[spelling.written[list(each.long_form)]].all()]
    return corpus, lexicon, Terms(by_row, _abbreviations(definitions, row_of, stems, spelling, lexicon))


def _find_phrases(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, stems: Stems, least: int, job: Job
) -> tuple[list[Phrase], list[Definition]]:
    """Return the discovered phrases whose heads have rows, and the abbreviations that the text defines.

    A long form is among the phrases if its abbreviation is used often enough.
    """
    if not spelling.has_classes:
        return [], []
    found, definitions = job.both(
        partial(discover, corpus, stems, least, job),
        partial(find_definitions, corpus, spelling, lexicon, stems.of_type, job),
    )
    long_forms = (each.long_form for each in definitions if lexicon.frequencies[each.word] >= least)
    found += [stems.phrase_of(ids) for ids in long_forms if len(ids) > 1]
    rows = np.append(lexicon.rows, -1)[stems.words]
    return [phrase for phrase in found if rows[phrase[stems.head_of(phrase)]] >= 0], definitions


def _with_rows_for(lexicon: Lexicon, term_frequencies: list[int]) -> tuple[Lexicon, Array]:
    """Return the renumbered lexicon and each term's row. On a tie in frequency, a word comes first."""
    frequencies = np.append(lexicon.row_frequencies, term_frequencies).astype(np.int64)
    by_frequency = np.argsort(-frequencies, kind="stable")
    word_rows, term_rows = np.split(np.argsort(by_frequency).astype(np.int32), [len(lexicon.row_frequencies)])
    rows = np.append(word_rows, np.int32(-1))[lexicon.rows]
    return replace(lexicon, rows=rows, row_frequencies=frequencies[by_frequency]), term_rows


def _abbreviations(
    definitions: list[Definition], term_rows: dict[Phrase, int], stems: Stems, spelling: Spelling, lexicon: Lexicon
) -> list[Abbreviation]:
    rows, found = np.append(lexicon.rows, -1), []
    tokens = iter(spelling.strings.pick(spelling.written[[token for each in definitions for token in each.long_form]]))
    for word, long_form in definitions:
        phrase = stems.phrase_of(long_form)
        long_row = term_rows.get(phrase, -1) if len(phrase) > 1 else int(rows[stems.words[phrase[0]]])
        found.append(Abbreviation(int(rows[word]), _joined([next(tokens) for _ in phrase]), long_row))
    return found


def _read_list(spelling: Spelling, settings: CountSettings) -> list[Array]:
    """Return the forms of each term of several words in the user's list."""
    ids, types, *_ = tokenise("\0".join([*read_term_list(settings.phrases), ""]).encode(), settings)
    forms = number_normalised(spelling.strings, types, settings.case == "fold", settings.language)
    phrases = [forms[term[term >= FIRST_TOKEN]] for term in np.split(ids, np.flatnonzero(ids == FILE))]
    if max(map(len, phrases)) > limits.MAX_PHRASE_WORDS:
        raise InputError(
            f"{settings.phrases}: a term is past the limit of {limits.MAX_PHRASE_WORDS} words; give one a line"
        )
    if max(map(len, phrases)) < 2:
        raise InputError(f"{settings.phrases} lists no term of several words: give one a line")
    return [phrase for phrase in phrases if len(phrase) > 1]


def _find_uses(
    corpus: Corpus, spelling: Spelling, phrases: list[Phrase], stems: Stems, job: Job
) -> tuple[list[Stored[tuple[Array]]], Tally]:
    """Return the uses in each part, and a tally of how they are written, labelled with their phrase's number."""
    finder, width, uses = Finder(phrases, stems.of_type), max(map(len, phrases), default=2), []

    def find(part: Part) -> tuple[Stored[tuple[Array]], Tally]:
        found = finder.find(part.ids)
        return job.scratch.put((found.copy(),)), Tally.of(part.ids, spelling.written, found, width, found[:, 2])

    def keep(result: tuple[Stored[tuple[Array]], Tally]) -> Tally:
        uses.append(result[0])
        return result[1]

    results = job.progress("Marking terms", job.map(lambda part: find(part.load()), corpus.parts), corpus.parts)
    return uses, Tally.added(map(keep, results))


def _written_forms(phrases: list[Phrase], variants: Tally, storable: Array, spelling: Spelling) -> list[dict[str, int]]:
    """Return the count of each way in which each phrase is written, unless a model may not store one of its words."""
    written = storable[variants.rows[:, :-1]]
    needed = np.unique(written)
    text = dict(zip(needed.tolist(), spelling.strings.pick(needed), strict=True))
    forms: list[dict[str, int]] = [{} for _ in phrases]
    numbers, counts = variants.rows[:, -1].tolist(), variants.counts.tolist()
    for number, padded_tokens, count in zip(numbers, written.tolist(), counts, strict=True):
        if all(tokens := padded_tokens[: len(phrases[number])]):
            form = _joined([text[token] for token in tokens])
            forms[number][form] = forms[number].get(form, 0) + int(count)
    return forms


def _describe(
    phrases: list[Phrase],
    variants: Tally,
    forms: list[dict[str, int]],
    stems: Stems,
    spelling: Spelling,
    lexicon: Lexicon,
    settings: CountSettings,
) -> dict[int, Term]:
    """Return a `Term` for each phrase that occurs often enough, by the phrase's number."""
    written, numbers, counts = variants.rows[:, :-1], variants.rows[:, -1], variants.counts
    heads = np.array([stems.head_of(phrase) for phrase in phrases])
    form_of = np.zeros(spelling.strings.size, np.int32)
    form_of[spelling.written] = spelling.forms
    head_forms = form_of[written[np.arange(len(written)), heads[numbers]]]
    is_singular = stems.of_string[head_forms] == head_forms
    frequencies = np.bincount(numbers, counts, len(phrases))
    singulars = np.bincount(numbers, counts * is_singular, len(phrases))
    is_plural = (singulars < _SINGULAR_SHARE * frequencies) & (frequencies >= _TELLING_USES)

    def commonest(merits: Array) -> Array:
        best, order = np.zeros(len(phrases), np.int64), np.lexsort((*written.T, merits))
        best[numbers[order]] = order
        return best

    usual, plain = commonest(counts), commonest(counts + (is_singular & ~is_plural[numbers]) * counts.max(initial=0))
    needed = np.unique(np.append(written, [stem for phrase in phrases for stem in phrase]))
    text = dict(zip(needed.tolist(), spelling.strings.pick(needed), strict=True))
    classes = [*lexicon.classes.tolist(), WordClass.NONE]
    fold_case, acronyms = settings.case == "fold", {word for word in lexicon.words if word.isupper()}  # as in US state
    terms, taken = {}, {word for word in lexicon.words if " " in word}
    for number in np.flatnonzero(frequencies >= settings.min_count).tolist():
        phrase, head = phrases[number], int(heads[number])
        as_usual, tokens = (
            [text[each] for each in written[chosen[number], : len(phrase)].tolist()] for chosen in (usual, plain)
        )
        words = stems.words[list(phrase)].tolist()
        word_class = _class_of(as_usual, classes[words[head]])
        lacks_singular = not singulars[number] and not is_plural[number] and word_class != WordClass.PROPN
        if lacks_singular and settings.language == "en":  # elsewhere the other words would have to agree
            tokens[head] = text[phrase[head]]
        suffix = f"_{LETTERS[word_class]}" * spelling.by_class
        folded = (token if token in acronyms else normalise(token, fold_case, settings.language) for token in tokens)
        name = _joined(list(folded)) + suffix
        if name not in taken and len(name) <= limits.MAX_WORD_LENGTH:
            taken.add(name)
            singular = _joined([text[stem] for stem in phrase])
            terms[number] = Term(
                name, singular, _joined(as_usual), int(frequencies[number]), word_class, words, head, forms[number]
            )
    return terms


def _class_of(tokens: list[str], head_class: int) -> int:
    """Return a phrase's word class. It is a name if its head is one, or if it starts and ends with a capital."""
    if head_class in _KEPT_CLASSES:
        return head_class
    return WordClass.NOUN if tokens[0].islower() or tokens[-1].islower() else WordClass.PROPN


def _joined(tokens: list[str]) -> str:
    """Join tokens with spaces, except where punctuation takes none."""
    text = " ".join(tokens)
    return text if text.replace(" ", "").isalnum() else _FALSE_SPACE.sub("", text)
