"""What the model file says about each row."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wordcompany.builder.read.corpus import Corpus
from wordcompany.builder.words.dictionary import load_entries
from wordcompany.builder.words.form_map import map_forms
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.readings import UNTELLING
from wordcompany.builder.words.rowless_forms import rowless_form_members
from wordcompany.builder.words.spelling import Spelling
from wordcompany.builder.words.terms.rows import Abbreviation, Term
from wordcompany.builder.words.written_forms import storable_strings, written_form_members
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.storage.members import Member
from wordcompany.storage.members import words as stored
from wordcompany.storage.vocabulary import fingerprints
from wordcompany.text.string_table import pack_strings

# This weight is a judgement, not tuned.
_UNTELLING_SAY = 0.01  # a spelling whose capital may only open a sentence has this much say


def row_members(
    corpus: Corpus, spelling: Spelling, lexicon: Lexicon, terms: Mapping[int, Term], settings: CountSettings
) -> dict[Member, Array]:
    targets, size = np.flatnonzero(lexicon.rows >= 0), len(lexicon.row_frequencies)

    def by_row(of_words: Any, of_terms: list[Any], dtype: Any = object) -> Array:
        """Put the values of the words and those of the terms into one array, in the order of the rows."""
        values = np.empty(size, dtype)
        values[lexicon.rows[targets]], values[list(terms)] = of_words, of_terms
        return values

    words = by_row([lexicon.words[word] for word in targets.tolist()], [term.name for term in terms.values()])
    members = {stored.WORDS: pack_strings(words.tolist()), stored.FREQUENCIES: lexicon.row_frequencies}
    members[stored.HIDES_RARE_STRINGS] = np.array([settings.min_count > 1])
    # For each type, this is the string that the model may store for it, or 0.
    storable = storable_strings(corpus, spelling, settings.min_count)[spelling.written]
    word_forms = map_forms(corpus, spelling, lexicon, storable)
    members |= _form_members(word_forms, terms, spelling.by_class, settings.case == "fold")
    term_forms = {row: term.forms for row, term in terms.items()}
    members |= written_form_members(corpus, spelling, lexicon, term_forms, storable)
    members |= rowless_form_members(corpus, spelling, lexicon, storable)
    if settings.lemmas == "auto":
        members[stored.HEADWORD_HASHES] = load_entries(settings.language).headword_hashes
        listed_forms = np.unique(spelling.forms[spelling.is_listed & (lexicon.by_type(lexicon.rows) >= 0)])
        listed_forms = np.intersect1d(listed_forms, spelling.dictionary_strings)
        hashes = fingerprints(pack_strings(spelling.strings.pick(listed_forms)))
        members[stored.LISTED_FORM_HASHES] = np.unique(hashes.astype(np.uint32))
        listed_rows = lexicon.by_type(lexicon.rows)[spelling.is_listed & (spelling.forms == spelling.folded_lemmas)]
        members[stored.IS_LISTED] = np.isin(np.arange(size), listed_rows)
    if spelling.has_classes:
        members[stored.CLASSES] = by_row(
            lexicon.classes[targets], [term.word_class for term in terms.values()], np.uint8
        )
        spellings = by_row(_commonest_spellings(corpus, spelling, lexicon), [term.spelling for term in terms.values()])
        members[stored.SPELLINGS] = pack_strings(np.where(spellings == words, "", spellings).tolist())
    if terms:
        rows = np.append(lexicon.rows, np.int32(-1))
        heads = by_row(-1, rows[[term.words[term.head] for term in terms.values()]].tolist(), np.int32)
        lengths = by_row(0, [len(term.words) for term in terms.values()], np.int64)
        members[stored.IS_TERM] = lengths > 0
        members[stored.HEADS] = np.where(heads >= 0, heads, np.arange(size, dtype=np.int32))
        members[stored.TERM_WORDS] = rows[[word for term in terms.values() for word in term.words]]
        members[stored.TERM_OFFSETS] = np.append(0, np.cumsum(lengths))
    return members


def key_term_members(uses: Array, abbreviations: Sequence[Abbreviation]) -> dict[Member, Array]:
    return {
        stored.USES: uses.clip(max=2**32 - 1).astype(np.uint32),
        stored.ABBREVIATIONS: np.array([(each.row, each.long_row) for each in abbreviations], np.int32).reshape(-1, 2),
        stored.LONG_FORMS: pack_strings(each.long_form for each in abbreviations),
    }


def _form_members(
    word_forms: tuple[Array, Array], terms: Mapping[int, Term], by_class: bool, fold_case: bool
) -> dict[Member, Array]:
    """Return the members that map forms to rows.

    A term is also found in the singular, in lower case, and without its part of speech.
    """
    aliases = [(term.stems, row) for row, term in terms.items() if term.stems != term.name]
    aliases += [(term.name.lower(), row) for row, term in terms.items() if fold_case and not term.name.islower()]
    if by_class:
        aliases += [
            (alias, row) for row, term in terms.items() for alias in (term.name[:-2], term.stems + term.name[-2:])
        ]
    hashes = np.append(word_forms[0], fingerprints(pack_strings(alias for alias, _ in aliases)))
    rows = np.append(word_forms[1], [row for _, row in aliases]).astype(np.int32)
    order = np.argsort(hashes, kind="stable")
    return {stored.FORM_HASHES: hashes[order], stored.FORM_ROWS: rows[order]}


def _commonest_spellings(corpus: Corpus, spelling: Spelling, lexicon: Lexicon) -> list[str]:
    """Return the commonest spelling of each word that has a row, in the order of the rows."""
    rows = lexicon.by_type(lexicon.rows)
    types = np.flatnonzero(rows >= 0)
    is_untelling = (spelling.capitals == UNTELLING) & (spelling.written != spelling.forms)
    votes = corpus.frequencies * np.where(is_untelling, _UNTELLING_SAY, 1)
    pairs, numbers = np.unique(rows[types].astype(np.int64) << 32 | spelling.written[types], return_inverse=True)
    pairs = pairs[np.lexsort((-np.bincount(numbers, votes[types]), pairs >> 32))]
    firsts = np.flatnonzero(np.diff(pairs >> 32, prepend=-1))
    return spelling.strings.pick(pairs[firsts] & 0xFFFFFFFF)
