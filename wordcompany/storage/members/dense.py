"""Declares the dense space, and the table that only it needs."""

import numpy as np

from wordcompany.storage.members.kinds import COLUMNS, ROWS, Member, TableMembers

NEAR = TableMembers("near")
NEAR_WINDOW = 2  # NEAR has a column for each of this many positions on each side of a word

VECTORS = Member("dense.vectors", np.int8, (ROWS, None), kept=False)
SCALES = Member("dense.scales", np.float32, (ROWS,), 0, 2, kept=False)
# Best first, and padded with -1. Under a tight budget, they cover only the first rows, or none.
NEAREST_CANDIDATES = Member("dense.nearest_candidates", np.int32, (None, None), -1, ROWS, kept=False)
NEAREST_ROWS = Member("dense.nearest_rows", np.int32, (None, None), -1, ROWS, kept=False)
TOP_CONTEXTS = Member("dense.top_contexts", np.int32, (None, None), 0, COLUMNS, kept=False)
TOP_WEIGHTS = Member("dense.top_weights", np.float32, (None, None), kept=False)
