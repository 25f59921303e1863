"""Lists the forms that were counted in each row, as the text writes them."""

from collections.abc import Mapping

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member
from wordcompany.storage.members import words as stored
from wordcompany.text.string_table import pack_strings


def storable_strings(corpus: Corpus, spelling: Spelling, min_count: int) -> Array:
    """Return, for each string that the text writes, the string that a model may store in its place, or 0.

    A model must not give away a rare string that is no dictionary word. Rare capitals, as in passWord, are dropped too.
    """
    size, written, forms = spelling.strings.size, spelling.written, spelling.forms
    uses = corpus.frequencies * spelling.is_word  # a piece of an identifier makes no string common
    is_common = np.bincount(written, uses, size)[written] >= min_count
    has_known_form = spelling.is_listed | (np.bincount(forms, uses, size)[forms] >= min_count)
    storable = np.zeros(size, np.int32)
    storable[written] = np.where(has_known_form | ~spelling.is_word, written, 0)
    doubted = np.flatnonzero(has_known_form & ~is_common)
    is_odd = [text[1:] != text[1:].lower() and not text.isupper() for text in spelling.strings.pick(written[doubted])]
    odd = doubted[np.array(is_odd, np.bool_)]
    storable[written[odd]] = np.where(forms[odd] == written[odd], 0, forms[odd])
    return storable


def written_form_members(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, term_forms: Mapping[int, Mapping[str, int]], storable: Array
) -> dict[Member, Array]:
    """Return the members that give each row's forms and their counts, commonest first."""
    row_of_type = lexicon.by_type(lexicon.rows)
    types = np.flatnonzero((row_of_type >= 0) & (storable > 0))
    pairs, numbers = np.unique(row_of_type[types].astype(np.int64) << 32 | storable[types], return_inverse=True)
    forms, rows = spelling.strings.pick(pairs & 0xFFFFFFFF), (pairs >> 32).tolist()
    counts = np.bincount(numbers, corpus.frequencies[types]).astype(np.int64).tolist()
    for row, counted in term_forms.items():
        forms += counted
        counts += counted.values()
        rows += [row] * len(counted)

    # Spelling breaks ties, so that the order does not depend on how the corpus was cut into parts.
    order = np.array(sorted(range(len(forms)), key=forms.__getitem__), np.int64)
    order = order[np.lexsort((-np.array(counts)[order], np.array(rows)[order]))]
    text = pack_strings(forms[place] for place in order.tolist())
    offsets = np.append(0, np.cumsum(np.bincount(rows, minlength=len(lexicon.row_frequencies))))
    line_starts = np.append(0, np.flatnonzero(text == ord("\n")) + 1)
    return {
        stored.WRITTEN_FORMS: text,
        stored.WRITTEN_COUNTS: np.array(counts, np.uint32 if max(counts, default=0) < 2**32 else np.uint64)[order],
        stored.WRITTEN_OFFSETS: offsets,
        stored.WRITTEN_STARTS: line_starts[offsets],
    }
