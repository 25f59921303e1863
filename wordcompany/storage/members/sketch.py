"""Declares each word's partners, by grammatical relation. relations/sketches.py explains the columns."""

import numpy as np

from wordcompany.storage.members.kinds import COLUMNS, Member, TableMembers, strings

LINKS = TableMembers("links")
LINK_TOTALS = Member("links.totals", (np.uint32, np.uint64), (None, None))
"""These totals, by partner and relation, include the rare partners that the table leaves out."""
PREPOSITIONS = Member("links.prepositions", np.int32, least=0)
OTHER_PARTNERS = strings("links.other_partners")
FROM_PARSE = Member("links.from_parse", np.bool_, (1,))
RELATION_COUNT = 12
RELATION_ORDER = Member("links.relation_order", np.uint8, (RELATION_COUNT,), 0, RELATION_COUNT)
"""A sketch lists the relations that are equally common in this order."""

DEPENDENCY_KEYS = Member("contexts.keys", np.int64, (COLUMNS,), least=0)
"""With dependency contexts, this holds the key that `dependency_contexts` gives each column of the main table."""
