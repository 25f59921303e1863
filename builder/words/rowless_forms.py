"""Counts the uses of forms that no row holds, so that another model's word can be looked for in this corpus."""

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member
from wordcompany.storage.members import words as stored
from wordcompany.storage.vocabulary import fingerprints
from wordcompany.text.string_table import pack_strings
from wordcompany.text.word_classes import LETTERS


def rowless_form_members(corpus: Corpus, spelling: Spelling, lexicon: Lexicon, storable: Array) -> dict[Member, Array]:
    """Return the members that count such forms by hash. A rare string that is no dictionary word is left out."""
    has_no_row = spelling.is_word & (corpus.frequencies > 0) & (lexicon.by_type(lexicon.rows) < 0)
    types = np.flatnonzero(has_no_row & (storable > 0))
    # The form map calls "survivor" rare if the text has only "survivors", so a count of 0 has to be stated.
    is_used = np.bincount(spelling.forms, corpus.frequencies, spelling.strings.size) > 0
    inflected = np.flatnonzero(has_no_row & spelling.is_listed & ~is_used[spelling.folded_lemmas])
    forms = spelling.strings.pick(np.append(storable[types], spelling.folded_lemmas[inflected]))
    if spelling.by_class:
        classes = spelling.classes[np.append(types, inflected)].tolist()
        forms = [f"{form}_{LETTERS[word_class]}" for form, word_class in zip(forms, classes, strict=True)]
    hashes, numbers = np.unique(fingerprints(pack_strings(forms)), return_inverse=True)
    counts = np.bincount(numbers, np.pad(corpus.frequencies[types], (0, len(inflected))))
    count_type = np.uint32 if counts.max(initial=0) < 2**32 else np.uint64
    return {stored.ROWLESS_HASHES: hashes, stored.ROWLESS_COUNTS: counts.astype(count_type)}
