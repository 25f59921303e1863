"""Defines what is declared about a member: its name, type, shape and bounds, and whether a rebuild keeps it."""

from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows, index_type


class Extent(Enum):
    """An extent stands for a size that differs from model to model."""

    ROWS = "rows"
    COLUMNS = "columns"


ROWS, COLUMNS = Extent
MEMBERS: dict[str, Member] = {}
TABLES: dict[str, TableMembers] = {}


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    dtype: Any
    """This is one type, or a tuple of the types that are allowed."""
    shape: tuple[int | Extent | None, ...] = (None,)
    """None allows any length."""
    least: float | None = None
    below: float | Extent | None = None
    kept: bool = True
    """Whether a rebuild copies it. The others are written anew."""
    retired: bool = False
    """Whether only old files have it. Such a member is read by `storage/upgrade`, and is not listed in MEMBERS."""

    def __post_init__(self) -> None:
        if not self.retired:
            MEMBERS[self.name] = self


def strings(name: str) -> Member:
    """Declare a list of strings, which is stored as UTF-8 with a line feed after each string."""
    return Member(name, np.uint8)


class TableMembers:
    """These members hold a sparse table of counts with one row for each word. The main table has no name."""

    def __init__(self, name: str, retired: bool = False) -> None:
        prefix, member = f"{name}." if name else "", partial(Member, kept=False, retired=retired)
        self.name = name
        self.shape = member(f"{prefix}shape", np.int64, (2,), 0, 2**31)
        self.indptr = member(f"{prefix}indptr", np.int64)
        self.indices = member(f"{prefix}indices", (np.uint16, np.int32), least=0)
        self.counts = member(f"{prefix}counts", (np.uint32, np.uint64))
        # In a large table these stand in for `counts`: a byte for each cell, and the counts that need more.
        self.small_counts = member(f"{prefix}small_counts", np.uint8)
        self.large_cells = member(f"{prefix}large_cells", np.int64, least=0)
        self.large_counts = member(f"{prefix}large_counts", (np.uint32, np.uint64))
        self.plain_members = (self.shape, self.indptr, self.indices, self.counts)
        if not retired:
            TABLES[name] = self

    def arrays_of(self, table: SparseRows) -> dict[Member, Array]:
        """Return the `plain_members` that hold a table."""
        return {
            self.shape: np.array([table.height, table.width], np.int64),
            self.indptr: table.indptr,
            self.indices: table.indices.astype(index_type(table.width), copy=False),
            self.counts: table.data,
        }
