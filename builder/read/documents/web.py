"""HTML, by lxml: the main content, without navigation, scripts or listings of code."""

import codecs
import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from lxml import etree

from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.markup import DROP, LINE, PARAGRAPH, SPACED, Rules, any_of
from wordcompany.builder.read.raw.wrapping import unwrapped, wrap_width
from wordcompany.text.files import is_utf8

_BLOCKS = (
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main ol p section summary table td th tr ul"
)
_NOT_PROSE = "head title script style noscript template svg math iframe object nav pre button select textarea rt rp"
_RULES = Rules(
    {
        any_of(_BLOCKS): PARAGRAPH,
        "br": LINE,
        "img|input": SPACED,
        any_of(_NOT_PROSE): DROP,
        "header[not(ancestor::article|ancestor::main|ancestor::section)]|footer": DROP,
        "span[@class='mw-editsection']|sup[@class='footnote-definition-label']": DROP,
        # Permalinks and the marks of footnotes
        "a[@class='headerlink' or @role='doc-noteref' or @role='doc-backlink']|sup[a]|a[sup and not(text())]": DROP,
    }
)
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "doc-toc", "doc-index"}
_FURNITURE = re.compile(
    r"(?<!\S)(?:nav(?:header|footer|bar|igation|box)?|menu|breadcrumbs?|toc|toctree-wrapper|sphinxsidebar|site-header|"
    r"(?:site-)?footer|pagination|cookie-banner|pg-boilerplate)(?!\S)"
)
_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_DROPPED_START = re.compile(rb"<(%b|header|footer)(?:\s[^<>]*)?>" % _NOT_PROSE.replace(" ", "|").encode(), re.I)
# The characters in paragraphs that make what is named as furniture the page's body after all; a judgement.
_LEAST_BODY = 500
_MAIN = etree.XPath("/descendant::main|/descendant::div[@role='main']")


def read_prose(document: Document) -> str:
    return _html_prose(document.utf8(_encoding(document)), document)


def _encoding(document: Document) -> str:
    """A page that was saved again in UTF-8 may still declare its old encoding."""
    if document.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = _CHARSET.search(document.data, 0, 4_096)
    with suppress(LookupError):
        if declared and not (name := codecs.lookup(declared[1].decode()).name).startswith("utf"):
            # Browsers read Latin-1 as its Windows superset.
            return "utf-8" if is_utf8(document.data) else "cp1252" if name in ("iso8859-1", "ascii") else name
    return "utf-8" if declared and is_utf8(document.data) else document.encoding


def mixed_prose(text: bytes, document: Document) -> str:
    """For prose with some HTML in it. A mention of <script> or <title> never closes, and would swallow the rest."""
    lowered = text.lower()
    closes = cache(lambda name: b"</" + name.lower() in lowered)
    return _html_prose(_DROPPED_START.sub(lambda tag: tag[0] if closes(tag[1]) else b" ", text), document)


def _html_prose(page: bytes, document: Document) -> str:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, collect_ids=False, huge_tree=True)
    root = etree.fromstring(page, parser) if page.strip() else None
    if fatal := parser.error_log.filter_from_fatals():
        raise document.fault(f"line {fatal[0].line}: {fatal[0].message.partition(',')[0]}")
    if root is None:
        return ""
    mains: Any = _MAIN(root)
    if len(mains) == 1:
        root = mains[0]
        root.tag, root.tail = "main", None
    for element in root.iter("div", "aside", "section", "ul", "ol", "table"):
        if _is_furniture(element) and not _is_body(element, root):
            element.tag = "nav"
    for listing in root.iter("pre"):
        _keep_if_prose(listing)
    text = _RULES.prose(root)
    # Some pages end every line of a paragraph with <br>.
    is_broken = text.count("\n") > 3 * text.count("\n\n")
    return unwrapped(text.encode(), width).decode() if is_broken and (width := wrap_width(text.encode())) else text


def _is_furniture(element: Any) -> bool:
    labels = element.get("class", "")
    if element.get("role") in _FURNITURE_ROLES or element.get("hidden") is not None:
        return True
    # A section may be named after its heading, which may be "Navigation".
    if (name := element.get("id")) and element.tag == "div" and element.find("h2") is None:
        labels += " " + name
    return _names_furniture(labels) and element.find(".//article") is None


def _is_body(element: Any, root: Any) -> bool:
    """The wrapper of a whole page may have a class such as "menu", to say that the page has one."""
    element_length = _paragraph_length(element)
    return element_length > _LEAST_BODY and 2 * element_length > _paragraph_length(root)


def _paragraph_length(element: Any) -> int:
    return sum(len(text) for paragraph in element.iter("p") for text in paragraph.itertext())


@lru_cache(maxsize=1_000)
def _names_furniture(labels: str) -> bool:
    return bool(_FURNITURE.search(labels))


def _keep_if_prose(listing: Any) -> None:
    """Archives of mail and old books hold their prose in <pre>."""
    is_code = listing.get("class") or (len(listing) and listing[0].tag in ("code", "span"))
    text = b"" if is_code else "".join(listing.itertext()).encode()
    if width := wrap_width(text):
        listing.clear(keep_tail=True)
        listing.tag = "div"
        for paragraph in unwrapped(text, width).decode().split("\n"):
            etree.SubElement(listing, "p").text = re.sub(r"[\0-\x1f]", " ", paragraph)
