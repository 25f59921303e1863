"""TEI, by lxml: the reading text, without the header and the editor's apparatus."""

import re
from html.entities import html5

from wordcompany.builder.read.documents import markup
from wordcompany.builder.read.documents.document import Document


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
    return _RULES.prose(markup.parse_xml(_with_numbered_entities(document.data)))


def _with_numbered_entities(data: bytes) -> bytes:
    """Write &eacute; and the like as numbers. Older files take them from a DTD that is never fetched; HTML has the same
    names.
    """
    declared = set(_DECLARED.findall(data))

    def numbered(entity: re.Match[bytes]) -> bytes:
        characters = "" if entity[1] in declared else html5.get(entity[1].decode() + ";", "")
        return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]

    return _ENTITY.sub(numbered, data)
