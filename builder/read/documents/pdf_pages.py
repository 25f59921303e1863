"""The lines of a PDF's pages and where they stand, by PDFium."""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from statistics import mode
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from wordcompany.builder.read.documents.note_marks import takes_power

_HYPHEN = "\ufffe"  # PDFium's mark both for a hyphen at the end of a line and for a glyph that stands for nothing
# Boxes are asked for by place, so these keep the places of characters that become nothing, or a space.
_ERASED, _BLANKED = "\ufdd0\ufdd1"
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN}]*[^\s{_HYPHEN}])?{_HYPHEN}?")
_SYMBOL_BULLET = re.compile(r"^[\uf020-\uf0ff]", re.MULTILINE)  # as Word writes them
_UNREADABLE = r"\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd"
_LETTERS = r"A-Za-z\xc0-\u1fff"  # of the scripts that put spaces between words
_ANY_UNREADABLE = re.compile(f"[{_UNREADABLE}]")
_DAMAGED_WORD = re.compile(f"(?<![{_LETTERS}])[{_LETTERS}]*+[{_UNREADABLE}][{_LETTERS}{_UNREADABLE}]*+")
_NUMBERS = re.compile(r"[0-9][0-9,–-]*(?<=[0-9])")
# The shares and ratios in this file are judgements, not tuned.
_MARGIN = 0.15
"""The share of a page's height, at its top and its foot, in which running heads stand."""
_MOST_STAMP_LINES = 5
_LEAST_PICTURE = 0.3
"""The share of a page that a scan covers."""
_pdfium = threading.Lock()  # it is not safe to call from two threads


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float
    in_margin: bool


class Page(NamedTuple):
    lines: list[Line]
    is_pictured: bool
    """Whether it holds a large picture and at most a few lines."""
    unreadable: int
    """The number of characters in words for which the font names no letter."""


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def turned(self, degrees: int) -> _Box:
        """Return the box as it stands once the page is turned clockwise."""
        return _Box(self.bottom, -self.right, self.top, -self.left).turned(degrees - 90) if degrees else self


class _Characters:
    """Holds a page's characters, with the page turned so that most of them are upright."""

    def __init__(self, page: Any) -> None:
        self._text_page = page.get_textpage()
        self._count = self._text_page.count_chars()
        self.rotation = self._upright_rotation()
        if self.rotation != page.get_rotation():  # PDFium orders the lines as the page is shown
            self._text_page.close()
            page.set_rotation(self.rotation)
            self._text_page = page.get_textpage()
            self._count = self._text_page.count_chars()
        self._handle, self._rectangle = self._text_page.raw, raw.FS_RECTF()

    def _upright_rotation(self) -> int:
        sample = range(0, self._count, self._count // 12 + 1)
        printed = [place for place in sample if not raw.FPDFText_IsGenerated(self._text_page, place)]
        angles = (math.degrees(raw.FPDFText_GetCharAngle(self._text_page, place)) for place in printed)
        return mode([-round(angle / 90) % 4 * 90 for angle in angles] or [0])

    def text(self) -> str:
        """Return the text, with each character at its place."""
        text: str = self._text_page.get_text_range(errors="replace")
        if len(text) != self._count:
            codes = (raw.FPDFText_GetUnicode(self._handle, place) for place in range(self._count))
            text = "".join(_HYPHEN if code == 2 else chr(code) if code < 0x110000 else " " for code in codes)
        text = re.sub(_HYPHEN, self._hyphen_or_nothing, text)
        return re.sub(r"(?<=\S) (?=\S)", self._space_or_break, text) if self.rotation else text

    def _hyphen_or_nothing(self, mark: re.Match[str]) -> str:
        return _HYPHEN if raw.FPDFText_IsHyphen(self._handle, mark.start()) else "\0"

    def _space_or_break(self, space: re.Match[str]) -> str:
        """Return a break if a new line starts here. PDFium may put only a space between lines that are set sideways."""
        before, after = self.box(space.start() - 1), self.box(space.end())
        return "\n" if after.right < before.left and after.bottom < before.bottom - before.height / 2 else " "

    def box(self, place: int) -> _Box:
        found = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, place, found)
        return _Box(found.left, found.bottom, found.right, found.top).turned(self.rotation)


def read_pages(data: bytes) -> list[Page]:
    with _pdfium, closing(pypdfium2.PdfDocument(data)) as file:
        return [_read_page(file, number) for number in range(len(file))]


def _read_page(file: Any, number: int) -> Page:
    with closing(file[number]) as page:  # which closes its text too
        characters = _Characters(page)
        frame = _Box(*page.get_bbox()).turned(characters.rotation)
        text, unreadable = _without_damaged_words(characters.text())
        lines = []
        for words, box in _lines(_without_note_marks(text, characters), characters):
            in_margin = min(frame.top - box.top, box.bottom - frame.bottom) < _MARGIN * frame.height
            lines.append(Line(words, box.left, box.right + 0.01, box.bottom, max(box.height, 1), in_margin))
        is_pictured = len(lines) <= _MOST_STAMP_LINES and _picture_area(page) > _LEAST_PICTURE * _area(frame)
        return Page(lines, is_pictured, unreadable)


def _without_damaged_words(text: str) -> tuple[str, int]:
    """Blank the words with unreadable characters, since the rest of each is no word, and count those characters."""
    if not _ANY_UNREADABLE.search(text):
        return text, 0
    text = _SYMBOL_BULLET.sub("•", text)
    in_words = "".join(word for word in _DAMAGED_WORD.findall(text) if len(word) > 1)
    return _DAMAGED_WORD.sub(lambda word: _BLANKED * len(word[0]), text), len(_ANY_UNREADABLE.findall(in_words))


def _without_note_marks(text: str, characters: _Characters) -> str:
    """Erase the raised numbers that follow a word or open a note. Powers, as in m², stay."""

    def erased(number: re.Match[str]) -> str:
        start, end = number.span()
        before = text[max(start - 8, 0) : start].removesuffix("\r\n")  # PDFium may end a line where the type rises
        if text[end : end + 2].isalpha() and _is_raised(characters.box(start), characters.box(end)):
            return _ERASED * (end - start)
        is_attached = bool(before[-1:].strip())
        if takes_power(before) or (not is_attached and end - start < 3):
            return number[0]
        base = characters.box(start if not is_attached else start - 3 if text[start - 1] == "\n" else start - 1)
        while end > start and _is_raised(characters.box(end - 1), base):  # a mark may follow a number, such as a year
            end -= 1
        return text[start:end].ljust(len(number[0]), _ERASED)

    return _NUMBERS.sub(erased, text)


def _is_raised(mark: _Box, base: _Box) -> bool:
    return mark.height < 0.9 * base.height and 0.18 * base.height < mark.bottom - base.bottom < base.height


def _lines(text: str, characters: _Characters) -> Iterator[tuple[str, _Box]]:
    for pieces, boxes in _joined_pieces(text, characters):
        words = "".join(pieces).replace(_ERASED, "")
        if not words.isascii():
            words = " ".join(words.replace(_BLANKED, " ").replace(_HYPHEN, "-").replace("\u2010", "-").split())
            words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if words := words.strip():
            left, right = sorted((boxes[0].left, boxes[-1].right))
            tallest = max(boxes, key=lambda box: box.height)  # others may be of a subscript or a note's mark
            yield words, _Box(left, tallest.bottom, right, tallest.top)


def _joined_pieces(text: str, characters: _Characters) -> Iterator[tuple[list[str], list[_Box]]]:
    """Yield each line's pieces and the boxes at their ends. PDFium may break a line at a subscript or superscript."""
    pieces: list[str] = []
    boxes: list[_Box] = []
    end = 0
    for piece in _LINE.finditer(text):
        first, last = characters.box(piece.start()), characters.box(piece.end() - 1)
        if pieces:
            previous = boxes[-1]
            height, space = max(previous.height, first.height), first.left - previous.right
            shared_height = min(previous.top, first.top) - max(previous.bottom, first.bottom)
            if abs(space) < height and shared_height > height / 5:
                if " " in text[end : piece.start()] or space > height / 7:
                    pieces.append(" ")
            else:
                yield pieces, boxes
                pieces, boxes = [], []
        pieces.append(piece[0])
        boxes += first, last
        end = piece.end()
    if pieces:
        yield pieces, boxes


def _picture_area(page: Any) -> float:
    def is_picture(item: Any) -> bool:
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            return any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], form=item))
        return bool(item.type == raw.FPDF_PAGEOBJ_IMAGE)

    return sum(_area(_Box(*item.get_bounds())) for item in page.get_objects(max_depth=1) if is_picture(item))


def _area(box: _Box) -> float:
    return (box.right - box.left) * box.height
