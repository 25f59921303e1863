"""Format version 2 kept no lemma or word class for each piece of its text. Its rows and roles say most of that."""

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import text, words
from wordcompany.storage.piece_forms import normalised_lines, written_forms
from wordcompany.text import noun_phrases as roles
from wordcompany.text.string_table import pack_strings, pick_strings
from wordcompany.text.word_classes import NOUN_LABEL, VERB_LABEL, WordClass
lazy from wordcompany.storage.model_file import ModelFile

_ROLES_OF_CLASS = {
    WordClass.NOUN: roles.NOUN,
    WordClass.PROPN: roles.NAME,
    WordClass.VERB: roles.VERB | roles.PARTICIPLE | roles.GERUND,
    WordClass.AUX: roles.ANY_AUXILIARY,
    WordClass.ADJ: roles.ADJECTIVE,
    WordClass.ADV: roles.ADVERB,
    WordClass.ADP: roles.ANY_PREPOSITION,
    WordClass.CCONJ: roles.CONJUNCTION,
    WordClass.DET: roles.ANY_DETERMINER,
    WordClass.PRON: roles.PRONOUN | roles.RELATIVE,
    WordClass.NUM: roles.NUMBER,
    WordClass.PART: roles.POSSESSIVE,
}


def estimate_classes(file: ModelFile) -> Array:
    """Return the class that each piece's role gives, or else the commonest class of its row."""
    classes = np.append(file.array(words.CLASSES), np.uint8(WordClass.NONE))[_rows_of_pieces(file)]
    role_of_piece = roles.unpack_roles(file.array(text.ROLES, classes.shape, below=roles.STORED_ROLE_COUNT))
    for word_class, its_roles in _ROLES_OF_CLASS.items():
        classes[role_of_piece & its_roles > 0] = word_class
    if classes.any():
        classes[file.array(text.STANDINGS, classes.shape) == text.Standing.PUNCTUATION] = WordClass.PUNCT
    return np.asarray(classes)


def estimate_lemmas(file: ModelFile) -> Array:
    """Return each piece's row as its lemma. A word without a row goes by its commonest form."""
    metadata, rows = file.metadata, _rows_of_pieces(file)
    word_of_piece = file.member(text.WORDS)
    keys = file.strings(words.WORDS, file.word_count)
    names = [
        key[:-2] if metadata.corpus.tagged else key.removesuffix(NOUN_LABEL).removesuffix(VERB_LABEL) for key in keys
    ]
    lemmas = np.array([*names, ""], object)[rows]
    rowless = np.flatnonzero((rows < 0) & (word_of_piece >= 0))
    _, firsts, numbers = np.unique(word_of_piece[rowless], return_index=True, return_inverse=True)
    lemmas[rowless] = np.array(pick_strings(written_forms(file), rowless[firsts]), object)[numbers]
    return normalised_lines(pack_strings(lemmas.tolist()), True, metadata.settings.language)


def _rows_of_pieces(file: ModelFile) -> Array:
    word_rows = file.array(text.WORD_ROWS)
    word_of_piece = file.array(text.WORDS, file.array(text.STANDINGS).shape, below=len(word_rows))
    return np.asarray(np.append(word_rows, -1)[word_of_piece])
