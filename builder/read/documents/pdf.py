"""PDF. It holds only lines, so paragraphs and running heads are told by where the lines stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from wordcompany.builder.read.documents.document import Document, NoTextError
from wordcompany.builder.read.documents.pdf_pages import Line, Page, read_pages
from wordcompany.builder.read.raw.wrapping import LINE_BREAK, SENTENCE_END, mended

_PAGE_NUMBER = re.compile(r"\d+|\b(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})\b")
_DIGITS = re.compile(r"\b\d{1,5}\b")
_NOT_LETTERS = re.compile(r"[\W\d]+")
_ITEM = re.compile(r"[•▪◦■●]")
_STAMP = re.compile(r"Scanned (?:with|by) ")
# The shares and ratios in this file are judgements, not tuned.
_PARAGRAPH_GAP = 1.2
"""In times the usual step from line to line."""
_MANY_PICTURES = 0.2
"""The share of pages past which pictures are more than covers and plates."""
_TITLE_HEIGHT = 1.15
"""In times the height of the usual line."""


def read_prose(document: Document) -> str:
    printed = _without_stamps(read_pages(document.data))
    _report_losses(printed, document)
    pages = [page.lines for page in printed]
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


def _without_stamps(pages: Sequence[Page]) -> list[Page]:
    """Empty the pictured pages that hold only a scanner's stamp, which says what it is or stands on most of them."""

    def wording(line: Line) -> str:
        return _unnumbered(line) if line.in_margin else line.text

    pictured = [page for page in pages if page.is_pictured and page.lines]
    uses = Counter(words for page in pictured for words in set(map(wording, page.lines)))
    stamps = {words for words, count in uses.items() if count > max(len(pictured) / 2, 1) or _STAMP.match(words)}
    return [
        page._replace(lines=[]) if page.is_pictured and stamps.issuperset(map(wording, page.lines)) else page
        for page in pages
    ]


def _report_losses(pages: Sequence[Page], document: Document) -> None:
    """Note the pages and characters that give no text, and refuse a file that gives none at all."""
    pictures = sum(page.is_pictured and all(line.in_margin for line in page.lines) for page in pages)
    empty = sum(not page.lines for page in pages)
    unreadable = sum(page.unreadable for page in pages)
    scanned = f"{pictures:,} of {len(pages):,} pages are pictures"
    if empty == len(pages):
        cause = "its characters are unreadable" if unreadable else scanned if pictures else "its pages hold no text"
        raise NoTextError(str(document.fault(f"{cause}, as in a scanned PDF; run OCR on it first")))
    if pictures > _MANY_PICTURES * len(pages):
        document.note("Partly scanned, so in need of OCR", scanned)
    elif 2 * empty > len(pages):
        document.note("Mostly without text", f"{empty:,} of {len(pages):,} pages")
    if unreadable:
        document.note("Words left out for unreadable characters", f"{unreadable:,} in all")


def _unnumbered(line: Line) -> str:
    return _PAGE_NUMBER.sub("0", line.text)


def _letters(line: Line) -> str:
    return _NOT_LETTERS.sub("", line.text).lower()


def _without_running_heads(pages: Sequence[list[Line]], gap: float) -> Iterator[list[Line]]:
    """A running head stands apart at a page's edge, and recurs at that height but for its numbers."""
    outer = [list(_outermost(page, gap)) for page in pages]
    keys = {line: (_unnumbered(line), round(line.bottom / 4)) for page in outer for line in page}
    uses = Counter(key for page in outer for key in {keys[line] for line in page})
    heights = Counter(height for (_, height), count in uses.items() if count > 1 for _ in range(count))
    title_height = _TITLE_HEIGHT * median(line.height for page in pages for line in page)
    titles = {_letters(line) for page in pages for line in page if line.height > title_height}
    numberings = Counter(
        first for place, page in enumerate(outer) for first in {n for line in page for n in _first_pages(line, place)}
    )

    def is_head(line: Line, place: int) -> bool:
        words, height = keys[line]
        count = uses[words, height]
        if words == "0":
            return True
        if line.height > title_height:  # a few slides may share a title
            return count > max(0.8 * len(pages), 2)
        if count >= (2 if len(pages) < 3 else 3):
            return True
        # A short chapter's head may not recur, but it stands where others do, and repeats a title or numbers its page.
        is_numbered = any(3 * numberings[first] > len(pages) for first in _first_pages(line, place))
        return 3 * heights[height] > max(len(pages), 9) and (is_numbered or _letters(line) in titles)

    for place, (page, margin_lines) in enumerate(zip(pages, outer, strict=True)):
        heads = {line for line in margin_lines if is_head(line, place)}
        yield [line for line in page if line not in heads]


def _first_pages(line: Line, place: int) -> list[int]:
    """Return the number that the first page would have, for each number in the line that may be its own page's."""
    return [int(number) - place for number in _DIGITS.findall(line.text)]


def _outermost(page: list[Line], gap: float) -> Iterator[Line]:
    """Return the lines in each margin that a gap parts from the body."""
    by_height = sorted(page, key=lambda line: line.bottom)
    for lines in (by_height, by_height[::-1]):
        for count, (line, inner) in enumerate(pairwise(lines[:5]), 1):
            if not line.in_margin:
                break
            if abs(line.bottom - inner.bottom) > gap * line.height:
                yield from lines[:count]
                break


def _is_cut(line: Line, below: Line) -> bool:
    """Say whether the words show that a sentence goes on."""
    return not SENTENCE_END.search(line.text[-5:]) and below.text[0].isalpha() and not below.text[0].isupper()


def _runs_on(line: Line, below: Line, edge: float, gap: float) -> bool:
    step = (line.bottom - below.bottom) / max(line.height, below.height)
    next_word = (below.right - below.left) * (len(below.text.partition(" ")[0]) + 2) / len(below.text)
    room = edge - line.right - next_word
    if step > gap or _ITEM.match(below.text):
        return False
    if _is_cut(line, below):
        return line.text.endswith(("-", "\xad")) or room < (edge - line.left) / 3
    is_indented = step > 0 and below.left > line.left + line.height / 2
    starts_column = step < 0
    if SENTENCE_END.search(line.text[-5:]) and (is_indented or (starts_column and room > 0)):
        return False
    return room < 0.08 * (edge - line.left) and abs(line.height - below.height) < 0.25 * line.height
