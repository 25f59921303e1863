"""PDF, by PDFium. A PDF holds only lines, so paragraphs and running heads are told by where the lines stand."""

import re
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2

from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.raw.wrapping import LINE_BREAK, SENTENCE_END, mended

_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN}]*[^\s{_HYPHEN}])?{_HYPHEN}?")
_PAGE_NUMBER = re.compile(r"\d+|\b[ivxlc]+\b")
_ITEM = re.compile(r"[•▪◦■●]")
# The shares and ratios in this file are judgements, not tuned.
_MARGIN = 0.15
"""The share of a page's height, at its top and its foot, in which running heads stand."""
_PARAGRAPH_GAP = 1.2
"""In times the usual step from line to line."""
_pdfium = threading.Lock()  # it is not safe to call from two threads


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float
    in_margin: bool


def read_prose(document: Document) -> str:
    with _pdfium, closing(pypdfium2.PdfDocument(document.data)) as file:
        pages = [list(_lines(file, number)) for number in range(len(file))]
    if 10 * sum(map(bool, pages)) < len(pages) or not pages:
        raise document.fault("its pages hold no text, as in a scanned PDF; run OCR on it first")
    steps = [
        (line.bottom - below.bottom) / line.height
        for page in pages
        for line, below in pairwise(page)
        if line.bottom - below.bottom > line.height / 2 and _is_cut(line, below)
    ]
    gap = _PARAGRAPH_GAP * median(steps or [1])
    lines = [line for page in _without_running_heads(pages, gap) for line in page]
    pieces: list[str] = []
    for place, line in enumerate(lines[:-1]):
        edge = max(near.right for near in lines[max(place - 3, 0) : place + 4] if near.left < line.right)
        pieces += line.text, LINE_BREAK if steps and _runs_on(line, lines[place + 1], edge, gap) else "\n\n"
    return mended("".join([*pieces, *(line.text for line in lines[-1:])]), printed=True)


def _lines(file: Any, number: int) -> Iterator[_Line]:
    with closing(file[number]) as page, closing(page.get_textpage()) as characters:
        _, foot, _, top = page.get_bbox()
        text = characters.get_text_range(errors="replace")
        if len(text) != (count := characters.count_chars()):  # each character must keep its place
            codes = (pypdfium2.raw.FPDFText_GetUnicode(characters, place) for place in range(count))
            text = "".join(_HYPHEN if code == 2 else chr(code) if code < 0x110000 else " " for code in codes)
        for line in _LINE.finditer(text):
            first, last = (characters.get_charbox(place, loose=True) for place in (line.start(), line.end() - 1))
            left, right = sorted((first[0], last[2]))
            _, bottom, _, upper = max(first, last, key=lambda box: box[3] - box[1])  # one may be a footnote's mark
            in_margin = min(top - upper, bottom - foot) < _MARGIN * (top - foot)
            words = line[0].replace(_HYPHEN, "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            yield _Line(words, left, right + 0.01, bottom, max(upper - bottom, 1), in_margin)


def _without_running_heads(pages: Sequence[list[_Line]], gap: float) -> Iterator[list[_Line]]:
    """A running head stands apart at a page's edge, and recurs at that height but for its numbers."""
    outer = [list(_outermost(page, gap)) for page in pages]
    keys = {line: (_PAGE_NUMBER.sub("0", line.text), round(line.bottom / 4)) for page in outer for line in page}
    uses = Counter(key for page in outer for key in {keys[line] for line in page})
    # A short chapter's head may not recur, but it stands where most pages have one that does.
    heights = Counter(height for (_, height), count in uses.items() if count > 1 for _ in range(count))

    def is_head(line: _Line) -> bool:
        words, height = keys[line]
        recurs = uses[keys[line]] >= (2 if len(pages) < 3 else 3)
        return words == "0" or recurs or 3 * heights[height] > max(len(pages), 9)

    for page, margin_lines in zip(pages, outer, strict=True):
        heads = set(filter(is_head, margin_lines))
        yield [line for line in page if line not in heads]


def _outermost(page: list[_Line], gap: float) -> Iterator[_Line]:
    """Return the lines in each margin that a gap parts from the body."""
    by_height = sorted(page, key=lambda line: line.bottom)
    for lines in (by_height, by_height[::-1]):
        for count, (line, inner) in enumerate(pairwise(lines[:5]), 1):
            if not line.in_margin:
                break
            if abs(line.bottom - inner.bottom) > gap * line.height:
                yield from lines[:count]
                break


def _is_cut(line: _Line, below: _Line) -> bool:
    """Say whether the words show that a sentence goes on."""
    return not SENTENCE_END.search(line.text[-5:]) and below.text[0].isalpha() and not below.text[0].isupper()


def _runs_on(line: _Line, below: _Line, edge: float, gap: float) -> bool:
    step = (line.bottom - below.bottom) / max(line.height, below.height)
    next_word = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 2) / len(below.text)
    room = edge - line.right - next_word
    if step > gap or _ITEM.match(below.text):
        return False
    if _is_cut(line, below):
        return room < (edge - line.left) / 3
    is_indented = step > 0 and below.left > line.left + line.height / 2
    starts_column = step < 0
    if SENTENCE_END.search(line.text[-5:]) and (is_indented or (starts_column and room > 0)):
        return False
    return room < 0.08 * (edge - line.left) and abs(line.height - below.height) < 0.25 * line.height
