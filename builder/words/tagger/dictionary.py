"""What the lemmatiser's dictionary says of a form, which tells the class of many words that no treebank holds.

The dictionary has no word classes. But a verb has more forms than an adjective, and an adjective more than a noun.
"""

import threading
from functools import cache
from pathlib import Path

import numpy as np

from wordcompany.builder.words.simplemma_tables import derived, listed_lemmas
from wordcompany.builder.words.tagger.letters import CASED_FORM, FIRST_SUFFIX, FORM, letter_keys
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import StringTable

ENTRY = np.dtype([("key", "<u4"), ("families", "u1"), ("capital_families", "u1"), ("lemma_ending", "<u2")])
"""Families say in four bits each how many forms the form's lemma has, and how many it has as a lemma itself."""
_FAMILY_SIZES = (1, 2, 3, 4, 5, 6, 10, 20)
_SLICE = 100_000
_loading = threading.Lock()


def look_up(keys: Array, language: str) -> Array:
    """Return the ENTRY for each row of letter keys, or zeros where the dictionary lacks the form."""
    with _loading:
        known, entries = _load(language)
    wanted = keys[:, FORM].astype(np.uint32)
    order = wanted.argsort()  # a search in order stays in the processor's cache
    places = np.empty_like(order)
    places[order] = known.searchsorted(wanted[order])
    places[places == len(known)] = 0
    return np.asarray(entries[np.where(known[places] == wanted, places, 0)])


@cache
def _load(language: str) -> tuple[Array, Array]:
    [entries] = derived("tagger-dictionary", language, _derive, Path(__file__), Path(__file__).with_name("letters.py"))
    return entries["key"].copy(), entries


def _derive(language: str) -> list[Array]:
    """Return the dictionary's entries in order of key, after one that is empty."""
    if not (dictionary := listed_lemmas(language)):
        return [np.zeros(1, ENTRY)]
    table = StringTable()
    forms, lemmas = table.add_strings(dictionary), table.add_strings(dictionary.values())
    del dictionary
    sizes = np.digitize(np.bincount(lemmas, minlength=table.size), _FAMILY_SIZES)
    families = np.where(forms != lemmas, sizes[lemmas], 0) << 4 | sizes[forms]
    keys, has_capital, endings = _describe(table.lines())
    distinct, places = np.unique(np.append(keys[forms], np.uint32(0)), return_inverse=True)
    entries = np.zeros(len(distinct), ENTRY)
    entries["key"] = distinct
    places, capital = places[:-1], has_capital[forms]
    np.maximum.at(entries["families"], places[~capital], families[~capital].astype(np.uint8))
    np.maximum.at(entries["capital_families"], places[capital], families[capital].astype(np.uint8))
    np.maximum.at(entries["lemma_ending"], places[~capital], endings[lemmas[~capital]])
    return [entries]


def _describe(lines: Array) -> list[Array]:
    """Return each packed string's key, whether it starts with a capital, and the key of its ending."""
    columns = []
    for piece in np.split(lines, np.flatnonzero(lines == ord("\n"))[_SLICE:-1:_SLICE] + 1):
        keys = letter_keys(piece)
        ending = keys[:, FIRST_SUFFIX + 1]
        columns.append((keys[:, FORM].astype(np.uint32), keys[:, CASED_FORM] != 0, ending.astype(np.uint16)))
    return [np.concatenate(column) for column in zip(*columns, strict=True)]
