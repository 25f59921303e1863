"""Formats with one token a line: CoNLL-U and vertical files.

Lines and cells are found with array operations, and only their distinct spellings pass through Python.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from wordcompany.builder.read.annotation import as_tokens, tagged_type
from wordcompany.builder.read.blocks import Block, Chunk, read_blocks
from wordcompany.builder.read.dependency_labels import relation_of
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.entities import unescaped
from wordcompany.builder.read.tagged.attributes import conllu_elements, vertical_elements
from wordcompany.builder.read.tagged.layouts import Layout, conllu_layout, vertical_layout
from wordcompany.builder.read.tagged.tag_sets import refined
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import kept_fields
from wordcompany.text.string_table import StringTable, padded, unpack_strings
from wordcompany.text.tokeniser import FILE, FIRST_TOKEN, LINE, PARAGRAPH, Tokens

_ELEMENTS = {"s": LINE, "sentence": LINE, "doc": FILE, "text": FILE}
_ELEMENTS |= dict.fromkeys(("p", "paragraph", "head", "u"), PARAGRAPH)
_NOTHING, _TOKEN = -1, -2  # what a line holds, if it is not a boundary
_LONGEST_RANGE = 20  # words in one CoNLL-U range, such as 1-2; a judgement


def read_conllu(source: Source, settings: CountSettings) -> Iterator[Chunk]:
    layout = None
    for block in read_blocks(source, settings, [b"\n\n"], "sentence"):
        layout = layout or conllu_layout(block)
        yield partial(_conllu, block, layout, kept_fields(settings))


def read_vertical(source: Source, settings: CountSettings) -> Iterator[Chunk]:
    layout = None
    for block in read_blocks(source, settings, [b"</s>\n", b"</sentence>\n", b"\n\n", b"\n"]):
        layout = layout or vertical_layout(block, settings)
        yield partial(_vertical, block, layout, kept_fields(settings))


class _Grid:
    """The lines of a block, and the cells of those that hold tokens."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self._data = padded(block.text + b"\n" * (not block.text.endswith(b"\n")))
        self._ends = np.flatnonzero((self._data == ord("\t")) | (self._data == ord("\n")))
        self._starts = np.concatenate([[0], self._ends[:-1] + 1])
        last_cells = np.flatnonzero(self._data[self._ends] == ord("\n"))
        self.widths = np.diff(last_cells, prepend=-1)
        self._first_cells = last_cells - self.widths + 1
        self.lines = np.arange(len(last_cells))

    def column(self, index: int) -> tuple[Array, list[str]]:
        """Number a column's distinct cells. Return each line's number, and the spelling of each number."""
        cells = np.minimum(self._first_cells[self.lines] + index, len(self._ends) - 1)
        spans = np.stack([self._starts[cells], self._ends[cells] - self._starts[cells]], axis=1)
        spans[(spans[:, 1] == 0) | (self.widths[self.lines] <= index)] = 0
        table = StringTable(reserved=1)
        return table.add(self._data, spans.astype(np.uint32)), unpack_strings(table.lines())

    def read(self, index: int, meaning: Callable[[str], int]) -> Array:
        """Return the meaning of each line's cell in a column. It is worked out once for each distinct cell."""
        numbers, spellings = self.column(index)
        return np.asarray(np.array([meaning(spelling.strip()) for spelling in spellings])[numbers])

    def markup(self, kinds: Array) -> Iterator[tuple[int, str]]:
        """Yield each line that holds no token, with the number of ids that the block has up to its end."""
        lines = np.flatnonzero(kinds != _TOKEN)
        places, first_cells = np.cumsum(kinds != _NOTHING)[lines], self._first_cells[lines]
        starts, ends = self._starts[first_cells], self._ends[first_cells + self.widths[lines] - 1]
        for place, start, end in zip(places.tolist(), starts.tolist(), ends.tolist(), strict=True):
            yield place, self.block.text[start:end].decode()

    def require(self, is_valid: Array, cause: str) -> None:
        if not is_valid.all():
            raise self.block.fault(self.lines[is_valid.argmin()], cause)


def _conllu(block: Block, layout: Layout, kept: Sequence[str]) -> Tokens:
    def kind(first_cell: str) -> int:
        first_cell = first_cell.lstrip("\ufeff")  # files joined with cat keep their marks
        if match := re.match(r"#\s*new(doc|par)\b", first_cell):
            return FILE if match[1] == "doc" else PARAGRAPH
        return _NOTHING if first_cell.startswith("#") else _TOKEN if first_cell else LINE

    grid, names = _Grid(block), layout.names
    kinds = grid.read(0, kind)
    if names[0] != "id" and len(names) > 1:  # a word may look like a comment
        kinds[(kinds == _NOTHING) & (grid.widths == len(names))] = _TOKEN
    spans = grid.read(names.index("id"), _span) if "id" in names else np.ones(len(kinds), np.int64)
    kinds[spans != 1] = _NOTHING
    cause = f"a CoNLL-U token needs {len(names)} columns between tabs"
    grid.require((kinds != _TOKEN) | (grid.widths >= len(names)), cause)
    unspaced = None
    if "misc" in names and b"SpaceAfter=No" in block.text:
        unspaced = _without_space_after(grid, names, spans)[kinds != _NOTHING]
    elements = conllu_elements(grid.markup(kinds), kept) if kept else []
    return _tokens(grid, kinds, layout, str)._replace(unspaced=unspaced, elements=tuple(elements))


def _span(token_id: str) -> int:
    """Count the words that a line stands for: several for a range such as 1-2, none for an empty node such as 5.1."""
    if not (match := re.fullmatch(r"(\d{1,9})([-.])(\d{1,9})", token_id)):
        return 1
    return max(int(match[3]) - int(match[1]) + 1, 2) if match[2] == "-" else 0


def _without_space_after(grid: _Grid, names: Sequence[str], spans: Array) -> Array:
    """Say for each line whether no space follows it. The words of a range touch if they spell it, as in "don't" and not
    in "zum".
    """
    unspaced = grid.read(names.index("misc"), lambda cell: "SpaceAfter=No" in cell)
    numbers, forms = grid.column(names.index("word"))
    for line in np.flatnonzero((spans > 1) & (spans <= _LONGEST_RANGE)).tolist():
        if (last := line + spans[line]) < len(spans):
            whole, *parts = (forms[number] for number in numbers[line : last + 1].tolist())
            unspaced[line + 1 : last], unspaced[last] = "".join(parts) == whole, unspaced[line]
    return unspaced


def _vertical(block: Block, layout: Layout, kept: Sequence[str]) -> Tokens:
    def kind(first_cell: str) -> int:
        if match := re.fullmatch(r"\ufeff?</?([\w:?!-]+).*>", first_cell):
            return _ELEMENTS.get(match[1].lower(), _NOTHING)
        return _TOKEN if first_cell else LINE

    if layout.spaced:
        lines = (line if line.startswith(b"<") else b"\t".join(line.split()) for line in block.text.split(b"\n"))
        block = block._replace(text=b"\n".join(lines))
    grid = _Grid(block)
    kinds = grid.read(0, kind)
    kinds[(grid.widths > 1) & (grid.read(1, len) > 0)] = _TOKEN  # a word may look like markup
    cause = f"this token has fewer columns than {','.join(layout.names)}; name them with --columns"
    grid.require((kinds != _TOKEN) | (grid.widths >= len(layout.names)), cause)
    unspaced = _before_glue(grid, kinds)[kinds != _NOTHING] if re.search(b"<g ?/>", block.text) else None
    elements = vertical_elements(grid.markup(kinds), kept) if kept else []
    return _tokens(grid, kinds, layout, unescaped)._replace(unspaced=unspaced, elements=tuple(elements))


def _before_glue(grid: _Grid, kinds: Array) -> Array:
    """Say for each line whether it holds the last token before a <g/>."""
    glue = np.flatnonzero(grid.read(0, lambda cell: cell in ("<g/>", "<g />")))
    tokens, unspaced = np.flatnonzero(kinds == _TOKEN), np.zeros(len(kinds), np.bool_)
    tokens_before = tokens.searchsorted(glue)
    unspaced[tokens[tokens_before[tokens_before > 0] - 1]] = True
    return unspaced


def _tokens(grid: _Grid, kinds: Array, layout: Layout, unescape: Callable[[str], str]) -> Tokens:
    grid.lines, names = np.flatnonzero(kinds == _TOKEN), layout.names
    ids = kinds[kinds != _NOTHING]
    places = np.flatnonzero(ids == _TOKEN)
    spelled = ("word", "lemma", "tag", "fine tag", "features")
    columns = {name: grid.column(names.index(name)) for name in spelled if name in names}
    type_numbers, type_rows = _number_rows(np.stack([numbers for numbers, _ in columns.values()], axis=1))
    cells = {
        name: [spellings[n] for n in numbers[type_rows].tolist()] for name, (numbers, spellings) in columns.items()
    }
    ids[places] = FIRST_TOKEN + type_numbers
    words, lemmas, tags, fine_tags, features = (cells.get(name, ["_"] * len(type_rows)) for name in spelled)
    lemmas = [layout.lemma(unescape(lemma), tag) for lemma, tag in zip(lemmas, tags, strict=True)]
    if "tag" not in cells:
        words = lemmas if layout.counts_lemmas else list(map(unescape, words))
        return as_tokens(ids, [" ".join(word.split()) or "_" for word in words], tagged=False)
    types = [
        tagged_type(unescape(word), lemma, refined(tag.strip(), fine.strip(), feature))
        for word, lemma, tag, fine, feature in zip(words, lemmas, tags, fine_tags, features, strict=True)
    ]
    return as_tokens(ids, types, *_heads_and_relations(grid, ids, places, names))


def _number_rows(rows: Array) -> tuple[Array, Array]:
    """Number the distinct rows, and find one place of each number. Hashing their bytes is quicker than sorting."""
    table, size = StringTable(), rows.strides[0]
    spans = np.stack([np.arange(len(rows)) * size, np.full(len(rows), size)], axis=1).astype(np.uint32)
    numbers = table.add(padded(rows.tobytes()), spans)
    places = np.zeros(table.size, np.int64)
    places[numbers] = np.arange(len(rows))
    return numbers, places


def _heads_and_relations(
    grid: _Grid, ids: Array, places: Array, names: Sequence[str]
) -> tuple[Array | None, Array | None]:
    def number(cell: str) -> int:
        if cell.isdecimal() and len(cell) < 9:
            return int(cell)
        return 0 if cell == "_" else -1

    if "head" not in names or "deprel" not in names:
        return None, None
    sentences = np.cumsum(ids < FIRST_TOKEN)[places]
    token_numbers = np.arange(len(places)) - sentences.searchsorted(sentences) + 1
    if "id" in names:
        grid.require(
            grid.read(names.index("id"), number) == token_numbers, "token ids must count from 1 in each sentence"
        )
    head_numbers = grid.read(names.index("head"), number)
    grid.require(
        (head_numbers >= 0) & (head_numbers <= np.bincount(sentences)[sentences]),
        "the head is no token of this sentence",
    )
    if not head_numbers.any():
        return None, None
    heads, relations = np.zeros(len(ids), np.int32), np.zeros(len(ids), np.uint8)
    heads[places] = np.where(head_numbers > 0, head_numbers - token_numbers, 0)
    relations[places] = grid.read(names.index("deprel"), relation_of)
    return heads, relations
