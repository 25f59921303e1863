"""Format version 1 kept the sketches of a parsed corpus in a table whose columns had names.

Its logDice took a partner's total from the column, so of+gold and in+gold each had their own. To keep those scores,
every old column becomes a partner of its own, whose name already holds any preposition.
"""

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.storage.members import Member, TableMembers, sketch
from wordcompany.storage.members.sketch import LINKS, RELATION_COUNT
from wordcompany.text.string_table import pack_strings
lazy from wordcompany.storage.model_file import ModelFile

OLD_TABLE = TableMembers("sketch", retired=True)
_OLD_COLUMN_NAMES = Member("sketch.contexts", np.uint8, retired=True)  # each is a relation, a tab and a partner

MEMBERS = (
    *LINKS.plain_members,
    *(sketch.LINK_TOTALS, sketch.PREPOSITIONS, sketch.OTHER_PARTNERS, sketch.FROM_PARSE, sketch.RELATION_ORDER),
)

# For each name that version 1 gave a relation: its number today, and that of the same link seen from the partner.
_RELATIONS = {
    "after a preposition": (11, 10),
    "and/or": (6, 6),
    "depends on": (9, 8),
    "modifiers": (0, 1),
    "modifies": (1, 0),
    "object of": (3, 2),
    "objects": (2, 3),
    "other dependents": (8, 9),
    "subject of": (5, 4),
    "subjects": (4, 5),
    "with a preposition": (10, 11),
}
_UNUSED_RELATION = 7  # the second side of and/or


def convert_sketches(file: ModelFile) -> dict[Member, Array]:
    """Return today's members for the sketches, with the same partners, counts, scores and order."""
    old = file.table(OLD_TABLE)
    column_names = [name.partition("\t") for name in file.strings(_OLD_COLUMN_NAMES, old.width)]
    if any(relation not in _RELATIONS for relation, _, _ in column_names):
        file.refuse(f"{_OLD_COLUMN_NAMES.name} names an unknown relation")
    relations, mirrors = np.array([_RELATIONS[relation] for relation, _, _ in column_names], int).reshape(-1, 2).T

    # The partners are the rows, then the old columns, and last one preposition with no name. With a single
    # preposition, each relation has one slot of columns.
    partners = file.word_count + np.arange(old.width)
    partner_count = file.word_count + old.width + 1
    rows, columns = old.row_numbers(), (relations * partner_count + partners)[old.indices]
    order = np.lexsort((columns, rows))
    links = SparseRows(old.indptr, columns[order], old.data[order], RELATION_COUNT * partner_count)

    totals = np.zeros((partner_count, RELATION_COUNT), np.uint64)
    np.add.at(totals, (rows, relations[old.indices]), old.data)
    totals[partners, mirrors] = np.bincount(old.indices, old.data, old.width)
    alphabetical = [number for number, _ in _RELATIONS.values()]
    return LINKS.arrays_of(links) | {
        sketch.LINK_TOTALS: totals,
        sketch.PREPOSITIONS: np.array([partner_count - 1], np.int32),
        sketch.OTHER_PARTNERS: pack_strings([*(partner for _, _, partner in column_names), ""]),
        sketch.FROM_PARSE: np.ones(1, np.bool_),
        sketch.RELATION_ORDER: np.array([*alphabetical, _UNUSED_RELATION], np.uint8),
    }
