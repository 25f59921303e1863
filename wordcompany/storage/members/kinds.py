"""What is declared about a member: its name, type, shape and bounds, and whether a rebuild keeps it."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np


class Extent(Enum):
    """A size that each model has its own of."""

    ROWS = "rows"
    COLUMNS = "columns"


ROWS, COLUMNS = Extent
MEMBERS: dict[str, Member] = {}
TABLES: dict[str, TableMembers] = {}


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    dtype: Any
    """One type, or a tuple of those allowed."""
    shape: tuple[int | Extent | None, ...] = (None,)
    """None is any length."""
    least: float | None = None
    below: float | Extent | None = None
    kept: bool = True
    """Whether a rebuild copies it. The others are written anew."""

    def __post_init__(self) -> None:
        MEMBERS[self.name] = self


def strings(name: str) -> Member:
    """UTF-8, with a line feed after each string."""
    return Member(name, np.uint8)


class TableMembers:
    """A sparse table of counts with one row a word. The main one has no name."""

    def __init__(self, name: str) -> None:
        prefix = f"{name}." if name else ""
        self.name = name
        self.shape = Member(f"{prefix}shape", np.int64, (2,), 0, 2**31, kept=False)
        self.indptr = Member(f"{prefix}indptr", np.int64, kept=False)
        self.indices = Member(f"{prefix}indices", (np.uint16, np.int32), least=0, kept=False)
        self.counts = Member(f"{prefix}counts", (np.uint32, np.uint64), kept=False)
        # In a large table these stand in for `counts`: a byte for each cell, and the counts that need more.
        self.small_counts = Member(f"{prefix}small_counts", np.uint8, kept=False)
        self.large_cells = Member(f"{prefix}large_cells", np.int64, least=0, kept=False)
        self.large_counts = Member(f"{prefix}large_counts", (np.uint32, np.uint64), kept=False)
        TABLES[name] = self
