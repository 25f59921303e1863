"""The map from what a user may type to rows. It lacks the rare strings that are no dictionary words."""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.dictionary import load_entries
from wordcompany.builder.words.lexicon import Lexicon, with_tags
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member
from wordcompany.storage.members.words import (
    FORM_HASHES,
    FORM_ROWS,
    HIDES_RARE_STRINGS,
    NEVER_SEEN,
    SHORT_HASH,
    STOP_WORD,
    TOO_RARE,
)
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import fingerprints
from wordcompany.text.word_classes import PARTS_OF_SPEECH, VERBS, among

# The next three numbers are judgements, not tuned.
_CASE_TYPED = 10  # a form in lower case opens a name only if that is this many times commoner than the common word
_NOUN_MEANT = 3  # bears opens "bear (verb)" only if it is this many times oftener the verb than the noun
_LEAST_READING = 0.03  # of a form's uses; rarer readings are mostly slips of the tagger
_FIRST = 1e9  # a priority that no frequency outweighs


class _Entries(NamedTuple):
    """A string for each type, which leads to that type's row."""

    strings: Array
    is_included: Array
    priority: float = 1


def map_forms(corpus: Corpus, spelling: Spelling, lexicon: Lexicon, storable: Array) -> tuple[Array, Array]:
    """Return the hash of each form, and its row or the reason why it has none.

    A form with several readings is listed once for each, and the one that it opens comes first.
    """
    seen = spelling.is_word & ((corpus.frequencies > 0) | (corpus.readings is not None))
    lemmas = spelling.folded_lemmas
    is_name = lemmas != spelling.lemmas
    is_counted = lexicon.word_of_type >= 0
    seen &= (storable > 0) | is_counted  # the lemma of a rare form may be common
    has_form = seen & ((storable > 0) | (spelling.forms == lemmas))
    has_capitals = seen & is_name & ((storable == spelling.written) | (spelling.written == spelling.lemmas))
    entries = [_Entries(spelling.forms, has_form), _Entries(spelling.written, has_capitals)]
    if spelling.by_class:  # a lemma opens its own rows before those of which it is only a form
        entries += [_Entries(lemmas, seen, _FIRST), _Entries(spelling.lemmas, seen & is_name, _FIRST)]
        entries += [
            _Entries(with_tags(spelling, spelling.forms), has_form),
            _Entries(with_tags(spelling, lemmas), seen),
        ]
    else:
        entries += [_Entries(lemmas, seen & (lemmas != spelling.forms), 1 / _FIRST)]

    rows = lexicon.by_type(lexicon.rows)
    row_of_string = np.full(spelling.strings.size, NEVER_SEEN, np.int32)
    for strings, is_included, _ in entries[::-1]:
        row_of_string[strings[is_included]] = np.where(lexicon.is_barred[is_included], STOP_WORD, TOO_RARE)
    is_labelled_verb = (spelling.row_names != spelling.lemmas) & among(spelling.classes, *VERBS)
    weights = np.where(is_name, 1, _CASE_TYPED) / np.where(is_labelled_verb, _NOUN_MEANT, 1)
    forms, readings = _readings(entries, rows, corpus.frequencies, is_name, weights)
    row_of_string[forms[::-1]] = readings[::-1]
    # The dictionary's forms that the corpus lacks lead to their lemmas' rows.
    lemma_rows = row_of_string[spelling.lemma_of_form]
    listed = spelling.dictionary_strings
    unseen = listed[(row_of_string[listed] == NEVER_SEEN) & (lemma_rows[listed] >= 0)]
    row_of_string[unseen] = lemma_rows[unseen]
    known, later_readings = np.flatnonzero(row_of_string != NEVER_SEEN), np.flatnonzero(np.diff(forms, prepend=-1) == 0)
    # A name's form also leads to its common lemma, as a last reading: Mars may be meant as a form of mar.
    names = np.unique(spelling.forms[is_name])
    names = names[(lemma_rows[names] >= 0) & (row_of_string[names] >= 0)]
    hashes = fingerprints(spelling.strings.lines())[np.concatenate([known, forms[later_readings], names])]
    return hashes, np.concatenate([row_of_string[known], readings[later_readings], lemma_rows[names]]).astype(np.int32)


def without_rare_strings(file: ModelFile) -> dict[Member, Array]:
    """Return the form map of a stored model, less the hashes of rare strings that it may still hold."""
    settings = file.metadata.settings
    if settings.min_count == 1 or file.array(HIDES_RARE_STRINGS)[0]:
        return {}
    listed = load_entries(settings.language).strings.tobytes()
    if file.metadata.corpus.tagged:
        listed += b"".join(listed.replace(b"\n", f"_{tag}\n".encode()) for tag in PARTS_OF_SPEECH)
    hashes, rows, short = file.array(FORM_HASHES), file.array(FORM_ROWS), np.uint64(SHORT_HASH)
    kept = (rows != TOO_RARE) | np.isin(hashes & short, fingerprints(np.frombuffer(listed, np.uint8)) & short)
    return {FORM_HASHES: hashes[kept], FORM_ROWS: rows[kept], HIDES_RARE_STRINGS: np.ones(1, np.bool_)}


def _readings(
    entries: list[_Entries], rows: Array, frequencies: Array, is_name: Array, weights: Array
) -> tuple[Array, Array]:
    """Return each distinct pair of a string and a row, in order of string and then of falling merit."""
    types = [np.flatnonzero(each.is_included & (rows >= 0)) for each in entries]
    keys = [
        each.strings[included].astype(np.int64) << 32 | rows[included]
        for each, included in zip(entries, types, strict=True)
    ]
    priorities = np.repeat([each.priority for each in entries], list(map(len, types)))
    pairs, numbers = np.unique(np.concatenate(keys), return_inverse=True)
    forms, readings, all_types = pairs >> 32, pairs & 0xFFFFFFFF, np.concatenate(types)
    merits = np.bincount(numbers, frequencies[all_types] * priorities * weights[all_types])
    uses = np.bincount(numbers, frequencies[all_types] * priorities.clip(max=1))
    has_name = np.bincount(forms[numbers], is_name[all_types])[forms] > 0
    order = np.lexsort((-merits, forms))
    order = order[(has_name | (uses >= _LEAST_READING * np.bincount(forms, uses)[forms]))[order]]
    return forms[order], readings[order]
