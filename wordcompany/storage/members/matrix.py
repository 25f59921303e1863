"""Declares the main table, its weights, and the totals and content scores that are taken from it."""

import numpy as np

from wordcompany.storage.members.kinds import COLUMNS, ROWS, Member, TableMembers, strings

METADATA = Member("wordcompany", np.uint8, kept=False)
SCIPY_FORMAT = Member("format", "S3", (), kept=False)
COUNTS = TableMembers("")
WEIGHTS = Member("data", np.float32, kept=False)
NORMS = Member("norms", np.float64, (ROWS,), 0, 1e18, kept=False)

CONTEXTS = strings("contexts")
CONTEXT_ROWS = Member("context_rows", np.int32, (COLUMNS,), -1, ROWS)
CONTEXT_FREQUENCIES = Member("context_frequencies", np.int64, (COLUMNS,), 1, 2**62)
CONTEXT_TOTALS = Member("context_totals", np.int64, (COLUMNS,), 0, 2**53)
CONTEXT_ENTROPIES = Member("context_entropies", np.float64, (COLUMNS,))

WORD_TOTALS = Member("word_totals", np.int64, (ROWS,), 0, 2**62)
SELF_INFORMATION = Member("self_information", np.float64, (ROWS,))
KL_DIVERGENCE = Member("kl_divergence", np.float64, (ROWS,))
KL_EXCESS = Member("kl_excess", np.float64, (ROWS,))
