"""Declares the vocabulary: what each row stands for, and which forms lead to it."""

import numpy as np

from wordcompany.storage.members.kinds import ROWS, Member, strings
from wordcompany.text.word_classes import WordClass

# In FORM_ROWS, these stand where a form has no row. One that was never seen is not stored.
TOO_RARE, STOP_WORD, NEVER_SEEN = -1, -2, -3

# To save space, the hash of a form that has no row may keep only these bits.
SHORT_HASH = 2**64 - 2**28

WORDS = strings("words")
FREQUENCIES = Member("frequencies", np.int64, (ROWS,), 1, 2**62)
FORM_HASHES = Member("form_hashes", np.uint64)
FORM_ROWS = Member("form_rows", np.int32, least=STOP_WORD, below=ROWS)

# A file may lack the rest. Then storage/upgrade/defaults.py supplies them.
SPLITS_AT_MARKS = Member("splits_at_marks", np.bool_, (1,))
"""Whether the rows were made by a tokeniser that cut up U.S. and 3.5, and left l'eau whole."""
HIDES_RARE_STRINGS = Member("hides_rare_strings", np.bool_, (1,))
"""Whether a rare string that is no dictionary word is missing from FORM_HASHES, just as an absent one is."""
CLASSES = Member("classes", np.uint8, (ROWS,), 0, len(WordClass))
SPELLINGS = strings("spellings")
WRITTEN_FORMS = strings("written.forms")
"""The forms that were counted in each row, row by row, and commonest first."""
WRITTEN_COUNTS = Member("written.counts", (np.uint32, np.uint64))
# Where each row's forms begin: among the counts, and among the bytes of the text.
WRITTEN_OFFSETS = Member("written.offsets", np.int64)
WRITTEN_STARTS = Member("written.starts", np.int64)
# The sorted hashes of the written forms that have uses outside every row, and the counts of those uses.
ROWLESS_HASHES = Member("rowless.hashes", np.uint64)
ROWLESS_COUNTS = Member("rowless.counts", (np.uint32, np.uint64))
HEADWORD_HASHES = Member("headword_hashes", np.uint32)
LISTED_FORM_HASHES = Member("listed_form_hashes", np.uint32)
"""The sorted, short hashes of the rows' forms that the dictionary has."""
IS_LISTED = Member("is_listed", np.bool_, (ROWS,))
"""Whether the dictionary has each row's word, if only as a form of another, as it has goods."""
IS_TERM = Member("is_term", np.bool_, (ROWS,))
HEADS = Member("heads", np.int32, (ROWS,), 0, ROWS)
TERM_WORDS = Member("terms.words", np.int32, least=-1, below=ROWS)
TERM_OFFSETS = Member("terms.offsets", np.int64)
# Uses outside repeated sentences, and those of them that a longer phrase goes on from, and with a telling capital.
USES = Member("terms.uses", np.uint32, (ROWS, 3))
ABBREVIATIONS = Member("terms.abbreviations", np.int32, (None, 2), -1, ROWS)
LONG_FORMS = strings("terms.long_forms")
