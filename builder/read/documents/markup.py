"""From a tree of elements to paragraphs. The rules become XSLT, which lxml runs without the interpreter's lock."""

import re
from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from wordcompany.builder.read.raw.wrapping import LINE_BREAK, mended

# Noncharacters, which no text holds, stand for the breaks while white space is made plain.
PARAGRAPH_END, LINE_END, _PRINTED_LINE, _GLUE = "\ufdd0\ufdd1\ufdd2\ufdd3"
_CONTENT = "<xsl:apply-templates/>"

DROP = ""
PARAGRAPH = f"{PARAGRAPH_END}{_CONTENT}{PARAGRAPH_END}"
LINE = f"{_CONTENT}{LINE_END}"
SPACED = f"{_CONTENT}<xsl:text> </xsl:text>"
PRINTED_LINE = _PRINTED_LINE
"""Where a line of print ended, perhaps after a hyphen."""
GLUE = _GLUE
"""Joins what stands on its two sides into one word."""


def afterwards(path: str) -> str:
    """Make the rule for a root whose notes, dropped from the sentences they interrupt, follow as paragraphs."""
    return f"{_CONTENT}<xsl:for-each select={quoteattr(path)}>{PARAGRAPH}</xsl:for-each>"


class Rules:
    """Says what becomes of the elements that match each XSLT pattern. Other elements give their text."""

    def __init__(self, rules: Mapping[str, str], **namespaces: str) -> None:
        templates = "".join(
            f'<xsl:template priority="{priority}" match={quoteattr(pattern)}>{rule}</xsl:template>'
            for priority, (pattern, rule) in enumerate(rules.items())  # a later rule wins
        )
        declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
        sheet = (
            f'<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" {declared}>'
            f'<xsl:output method="text" encoding="utf-8"/>{templates}</xsl:stylesheet>'
        )
        self._transform = etree.XSLT(etree.fromstring(sheet))

    def prose(self, root: Any) -> str:
        return paragraphs(str(self._transform(root)))


def paragraphs(text: str) -> str:
    """Turn a text with the marks of breaks into paragraphs with plain white space."""
    stripped = filter(None, map(str.strip, text.split(PARAGRAPH_END)))
    text = "\n\n".join(map(_on_one_line, stripped))
    if _GLUE in text:
        text = re.sub(f"[-¬]? ?{_GLUE}[ {_GLUE}]*", "", text)
    if _PRINTED_LINE in text:
        text = mended(re.sub(f" ?{_PRINTED_LINE}[ {_PRINTED_LINE}]*", LINE_BREAK, text), printed=True)
    if LINE_END in text:
        text = text.replace(f" {LINE_END}", LINE_END).replace(f"{LINE_END} ", LINE_END).replace(LINE_END, "\n")
    return text


def _on_one_line(paragraph: str) -> str:
    is_ragged = "\n" in paragraph or "  " in paragraph or "\t" in paragraph or "\r" in paragraph
    return " ".join(paragraph.split()) if is_ragged else paragraph


def any_of(names: str, *prefixes: str) -> str:
    """Make the XSLT pattern that matches the elements of these names."""
    return "|".join(prefix + name for name in names.split() for prefix in prefixes or [""])


def parse_xml(data: bytes) -> Any:
    """Parse XML. Entities that it declares are expanded, but never from another file or the network."""
    parser = etree.XMLParser(resolve_entities="internal", collect_ids=False, remove_comments=True)  # type: ignore[arg-type]
    return etree.fromstring(data, parser)
