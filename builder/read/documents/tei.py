"""TEI, by lxml: the reading text, without the header and the editor's apparatus."""

import re
from collections.abc import Sequence
from html.entities import html5
from typing import Any

from wordcompany.builder.read.documents import markup
from wordcompany.builder.read.documents.document import Document
from wordcompany.documents.dates import read_date


def _any_of(names: str) -> str:
    """Match these elements with or without TEI's namespace, which files before P5 lack."""
    return markup.any_of(names, "tei:", "")


_BLOCKS = (
    "p ab head div div1 div2 div3 lg sp u item cell stage trailer opener closer salute signed dateline byline "
    "epigraph argument label def"
)
_NOT_PROSE = (
    "teiHeader facsimile sourceDoc standOff titlePage fw figDesc formula del rdg note speaker castList listBibl "
    "binaryObject desc index div[@type='titlepage'] div[@type='contents']"
)
_SUPERSEDED = "tei:choice/tei:sic|tei:choice/tei:abbr|tei:choice/tei:orig|choice/sic|choice/abbr|choice/orig"
# Where the header has each field, best first.
_FIELDS = {
    "title": ("titleStmt/title[@type='main']", "titleStmt/title", "sourceDesc//title"),
    "author": ("fileDesc/titleStmt/author", "sourceDesc//author", "correspAction[@type='sent']/persName"),
    "date": (
        "creation//date",
        "correspAction[@type='sent']/date",
        "sourceDesc//bibl[@type='firstEdition']//date",
        "sourceDesc//origDate",
        "sourceDesc//bibl[@type='printSource']//date",
        "sourceDesc//date",
    ),
}
_CITED_SOURCES = [f"sourceDesc//{name}" for name in ("bibl", "biblStruct", "biblFull", "msDesc")]
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_ENTITY = re.compile(rb"&(\w+);")
_DECLARED = re.compile(rb"<!ENTITY\s+(\w+)")
_RULES = markup.Rules(
    {
        "/": markup.afterwards("//tei:text//tei:note|//text//note"),
        _any_of(_BLOCKS): markup.PARAGRAPH,
        _any_of("l"): markup.LINE,
        _any_of("s w pc gap space"): markup.SPACED,
        _any_of("lb"): markup.PRINTED_LINE,
        _any_of("lb[@break='no'] pb[@break='no'] cb[@break='no']"): markup.GLUE,
        _any_of(_NOT_PROSE): markup.DROP,
        f"{_SUPERSEDED}|tei:choice/text()|choice/text()": markup.DROP,
    },
    tei="http://www.tei-c.org/ns/1.0",
)


def read_prose(document: Document) -> str:
    root = markup.parse_xml(_with_numbered_entities(document.data))
    if document.kept and (header := root.find("{*}teiHeader")) is not None:
        document.keep(_header_fields(header))
    return _RULES.prose(root)


def _header_fields(header: Any) -> dict[str, str]:
    titles, authors, dates = (_first_filled(header, _FIELDS[name]) for name in ("title", "author", "date"))
    if not dates and not _first_filled(header, _CITED_SOURCES):  # then the file is the work, and not a later copy
        dates = _first_filled(header, ["publicationStmt/date"])
    date = "".join(dates[:1])
    if read_date(date, "day first") is None and (year := _YEAR.search(date)):
        date = year[0]  # one "July to August 1879" would make all the dates text, which has no order
    return {"title": "".join(titles[:1]), "author": ", ".join(authors), "date": date}


def _first_filled(header: Any, paths: Sequence[str]) -> list[str]:
    """Return the values at the first of some paths that has any. The elements may have any namespace, or none."""
    found = (header.iterfind(re.sub(r"(?<=/)(?=\w)", "{*}", f".//{path}")) for path in paths)
    return next(filter(None, (list(filter(None, map(_value, elements))) for elements in found)), [])


def _value(element: Any) -> str:
    name = next(element.iterfind("{*}persName"), element)  # beside it may stand the years of a life
    parts = name.itertext()
    text = " ".join(parts) if name.find("{*}surname") is not None else "".join(parts)
    return str(element.get("when") or " ".join(text.split()).replace(" ,", ",") or element.get("notBefore", ""))


def _with_numbered_entities(data: bytes) -> bytes:
    """Write &eacute; and the like as numbers. Older files take them from a DTD that is never fetched; HTML has the same
    names.
    """
    declared = set(_DECLARED.findall(data))

    def numbered(entity: re.Match[bytes]) -> bytes:
        characters = "" if entity[1] in declared else html5.get(entity[1].decode() + ";", "")
        return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]

    return _ENTITY.sub(numbered, data)
