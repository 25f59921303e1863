"""Opens a model file, reads its metadata, and checks each member before handing it out.

Kernels do not check bounds, so no member reaches one without passing through `array`, `unread` or a table.
"""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from pydantic import ValidationError

from wordcompany.documented import Documented
from wordcompany.errors import ModelFileError, describe_invalid
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.settings import Settings
from wordcompany.storage.archive import map_arrays
from wordcompany.storage.members.kinds import COLUMNS, MEMBERS, ROWS, TABLES, Member, TableMembers
from wordcompany.storage.members.matrix import COUNTS, METADATA
from wordcompany.storage.stored_table import ByteCounts, StoredTable, UnpackedCounts, Values
from wordcompany.storage.upgrade import missing_members, upgrade_metadata
from wordcompany.text.string_table import unpack_strings

Shape = tuple[int | None, ...]
FORMAT_VERSION = 3
_LARGEST_FLOAT = 1e14  # small enough that sums of squares stay finite in float32


class CorpusStatistics(Documented):
    """These figures describe the corpus that the builder read."""

    tokens: int
    """The number of words in running text."""
    content_tokens: int
    """The number of those words that are not stop words."""
    distinct_words: int
    """The number of distinct words, before the rare ones were left out."""
    files: int
    inputs: list[str]
    """The names of the first inputs, without their folders."""
    tagged: bool = False
    """Whether words carry a part of speech, as in fly_n."""


class Metadata(Documented):
    format_version: int = FORMAT_VERSION
    built_by: str
    built_at: str
    settings: Settings
    corpus: CorpusStatistics


class ModelFile:
    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self.name = name
        self._arrays = arrays
        self._makers: dict[Member, Callable[[], Array]] = {}
        self._made: dict[Member, Array] = {}
        self._handed_out: dict[tuple[Member, float | None], Unread] = {}
        self.metadata = self._read_metadata()
        self.word_count, self.context_count = self.array(COUNTS.shape).tolist()
        if min(self.word_count, self.context_count) < 1:
            self.refuse("it has no words")
        self._makers = missing_members(self)

    @classmethod
    def open(cls, path: str | Path) -> ModelFile:
        return cls(map_arrays(Path(path)), str(path))

    def __contains__(self, member: Member | TableMembers) -> bool:
        member = member.indices if isinstance(member, TableMembers) else member
        return member.name in self._arrays or member in self._makers

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self._arrays.values())

    def members(self) -> list[Member]:
        return [member for member in MEMBERS.values() if member in self]

    def tables(self) -> list[TableMembers]:
        """Return the tables of counts beside the main one."""
        return [table for table in TABLES.values() if table in self and table is not COUNTS]

    def refuse(self, fault: str) -> NoReturn:
        raise ModelFileError(f"{self.name} is damaged: {fault}")

    def member(self, member: Member) -> Array:
        """Return a member unchecked: as it is stored, or as `storage/upgrade` makes it for a file that lacks it."""
        if member not in self:
            self.refuse(f"it has no member {member.name}")
        if member not in self._makers:
            return self._arrays[member.name]
        if member not in self._made:
            array = self._makers[member]()
            array.flags.writeable = False  # like a mapped member, so that the same compiled kernels serve it
            self._made[member] = array
        return self._made[member]

    def array(self, member: Member, shape: Shape | None = None, below: int | None = None) -> Array:
        """Return a member after checking it against its declaration.

        `shape` and `below` give the limits that depend on other members.
        """
        return self.unread(member, shape, below)[:]

    def unread(self, member: Member, shape: Shape | None = None, below: int | None = None) -> Unread:
        """Return a large member whose type and shape are checked now, and whose values are checked as they are read."""
        array, name = self.member(member), member.name
        if array.dtype not in (member.dtype if isinstance(member.dtype, tuple) else (member.dtype,)):
            self.refuse(f"{name} has the wrong type, {array.dtype}")
        sizes = [self._size(size) for size in shape or member.shape]
        if array.ndim != len(sizes) or any(n not in (None, m) for n, m in zip(sizes, array.shape, strict=True)):
            self.refuse(f"{name} has the wrong shape, {array.shape}")
        least, bound = member.least, self._size(member.below) if below is None else below
        if array.dtype.kind == "f" and least is None:
            least, bound = -_LARGEST_FLOAT, _LARGEST_FLOAT
        return self._handed_out.setdefault((member, bound), Unread(self, member, least, bound))

    def check_unread(self) -> None:
        """Check the whole of every member that `unread` has given."""
        for member in list(self._handed_out.values()):
            member[:]

    def strings(self, member: Member, count: int | None = None) -> list[str]:
        try:
            strings = unpack_strings(self.array(member))
        except UnicodeDecodeError:
            self.refuse(f"{member.name} is not UTF-8")
        if count not in (None, len(strings)):
            self.refuse(f"{member.name} holds {len(strings)} entries, not {count}")
        return strings

    def table(self, table: TableMembers = COUNTS, width: int | None = None) -> SparseRows:
        """Return a whole table, checked and unpacked at once."""
        stored = self.stored_table(table, width)
        return SparseRows(*stored.arrays, stored.width)

    def stored_table(self, table: TableMembers = COUNTS, width: int | None = None) -> StoredTable:
        height, stored_width = self.array(table.shape).tolist()
        if height != self.word_count or width not in (None, stored_width):
            self.refuse(f"{table.shape.name} does not fit the vocabulary")
        indices = self.unread(table.indices, below=stored_width)
        indptr = self.offsets(table.indptr, height, len(indices))
        return StoredTable(indptr, indices, self._counts(table, len(indices)), stored_width)

    def _counts(self, table: TableMembers, cells: int) -> Values:
        if table.counts in self:
            return self.unread(table.counts, (cells,))
        large_cells = self.array(table.large_cells, below=cells)
        if (large_cells[1:] <= large_cells[:-1]).any():
            self.refuse(f"{table.large_cells.name} is out of order")
        large = self.array(table.large_counts, large_cells.shape)
        return UnpackedCounts(ByteCounts(self.array(table.small_counts, (cells,)), large_cells, large))

    def offsets(self, member: Member, count: int, end: int) -> Array:
        """Return where each of `count` runs starts in an array of length `end`, and where the last one ends."""
        offsets = self.array(member, (count + 1,))
        if offsets[0] != 0 or offsets[-1] != end or (offsets[1:] < offsets[:-1]).any():
            self.refuse(f"{member.name} is out of order")
        return offsets

    def _size(self, size: Any) -> Any:
        return self.word_count if size is ROWS else self.context_count if size is COLUMNS else size

    def _read_metadata(self) -> Metadata:
        if METADATA not in self:
            raise ModelFileError(f"{self.name} is not a wordcompany model: it is some other .npz file")
        try:
            stored = json.loads(self.member(METADATA).tobytes())
            if (version := stored["format_version"]) > FORMAT_VERSION:
                raise ModelFileError(
                    f"{self.name} has the newer format version {version}, and this release reads up to "
                    f"{FORMAT_VERSION}: upgrade wordcompany"
                )
            return Metadata.model_validate(upgrade_metadata(stored))
        except ValidationError as error:
            self.refuse(f"its metadata is invalid ({describe_invalid(error)})")
        except ValueError, KeyError, TypeError, RecursionError:
            self.refuse("its metadata cannot be read")


class Unread:
    """This wraps a member of the right type and shape. Indexing it checks the values that it gives."""

    def __init__(self, file: ModelFile, member: Member, least: float | None, below: Any) -> None:
        self._refuse, self._name, self._array = file.refuse, member.name, file.member(member)
        self._least, self._below = least, below
        self.shape = self._array.shape

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, part: Any) -> Array:
        values: Array = self._array[part]
        least = self._least
        if least is not None and values.size:
            lowest = 0 if values.dtype.kind == "u" and least <= 0 else values.min().item()
            if not least <= lowest <= values.max().item() < self._below:
                self._refuse(f"{self._name} holds values out of range")
            if isinstance(part, slice) and values.size == self._array.size:
                self._least = None  # nothing is left to check
        return values
