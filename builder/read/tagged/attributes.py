"""The fields of annotated text: the attributes of a vertical file's elements, and the comments of CoNLL-U."""

import re
from collections.abc import Iterable, Sequence

from wordcompany.builder.read.raw.fields import ALL, Values, attributes_of, named
from wordcompany.storage.members.text import SENTENCE_FIELD
from wordcompany.text.tokeniser import Element

SENTENCE = "s"
DOCUMENT_ELEMENTS = ("doc", "text")
_TAG = re.compile(r"\ufeff?\s*<(/?)(doc|text|s|sentence)(?=[\s>])", re.IGNORECASE)
_COMMENT = re.compile(r"\ufeff?#\s*(newdoc\b|meta::)?\s*([^=]*)(?:=(.*))?")
_NOT_OF_DOCUMENT = re.compile(r"sent_id|text|newpar")


def vertical_elements(lines: Iterable[tuple[int, str]], kept: Sequence[str]) -> list[Element]:
    """Return the documents and sentences that lines of markup open. A closing tag opens one without attributes."""
    elements, cites = [], _cites_sentences(kept)
    for place, line in lines:
        if not (tag := _TAG.match(line)):
            continue
        if (name := tag[2].lower()) in DOCUMENT_ELEMENTS:
            elements.append(Element(place, name, {} if tag[1] else attributes_of(line)))
        elif cites and "id" in line:
            attributes = attributes_of(line)
            if key := named(attributes, SENTENCE_FIELD) or named(attributes, "id"):
                elements.append(Element(place, SENTENCE, {SENTENCE_FIELD: " ".join(attributes[key].split())}))
    return elements


def conllu_elements(lines: Iterable[tuple[int, str]], kept: Sequence[str]) -> list[Element]:
    """Return the documents and sentences that comments open.

    A document's comments are those marked newdoc or meta::, and those between its newdoc and its first sentence's own.
    """
    elements, cites, header_place = [], _cites_sentences(kept), None
    document: Values | None = None
    for place, line in lines:
        if not (comment := _COMMENT.match(line)):
            continue
        mark, key, value = comment[1], comment[2].strip(), comment[3]
        if mark == "newdoc":
            follows_newdoc = header_place == place - 1  # each such line ends a document, though an empty one
            document, header_place = dict(document or {}) if follows_newdoc else {}, place
            elements.append(Element(place, "doc", document))
        elif mark and document is None:
            document = {}
            elements.append(Element(place, "text", document))
        if not mark and _NOT_OF_DOCUMENT.match(key):
            header_place = None
            if cites and key == SENTENCE_FIELD and value:
                elements.append(Element(place, SENTENCE, {SENTENCE_FIELD: value.strip()}))
        elif document is not None and value and (mark or place == header_place) and not key.startswith("global."):
            document[key] = value.strip()
    return elements


def _cites_sentences(kept: Sequence[str]) -> bool:
    return ALL in kept or named(kept, SENTENCE_FIELD) is not None
