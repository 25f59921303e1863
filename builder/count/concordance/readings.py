"""Gives each piece of a whole text its lemma and its word class, by which it can be searched."""

import numpy as np

from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member
from wordcompany.storage.members import text as stored
from wordcompany.storage.piece_forms import normalised_lines
from wordcompany.text.string_table import pack_strings


def reading_members(spelling: Spelling, type_of_piece: Array, language: str) -> dict[Member, Array]:
    lemmas = spelling.folded_lemmas[type_of_piece]
    differs = np.flatnonzero(lemmas != spelling.forms[type_of_piece])
    names = np.full(len(lemmas), "", object)
    names[differs] = spelling.strings.pick(lemmas[differs])
    return {
        stored.LEMMAS: normalised_lines(pack_strings(names.tolist()), True, language),
        stored.CLASSES: spelling.classes[type_of_piece],
    }
