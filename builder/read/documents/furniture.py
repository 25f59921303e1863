"""A page's furniture, such as menus and footers, is left out only where the article remains.

Its bounds are marked in the text, so that one pass weighs all of it, however it nests.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from selectolax.lexbor import LexborNode

from wordcompany.builder.read.documents.markup import PARAGRAPH_END

MAIN = "main:not([hidden]), [role=main]"

_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "doc-toc", "doc-index"}
_NAME = re.compile(
    r"(?<!\S)(?:nav(?:header|footer|bar|igation|box)?|menu|breadcrumbs?|toc|toctree-wrapper|sphinxsidebar|site-header|"
    r"(?:site-)?footer|pagination|cookie-banner|pg-boilerplate)(?!\S)"
)
_CANDIDATES = {"div", "aside", "section", "ul", "ol", "table", "nav", "header", "footer", "noscript", "article", "main"}
# Noncharacters, which no text holds, stand where furniture and an article start, and where either ends.
_FURNITURE, _ARTICLE, _END = "\ufdd4\ufdd5\ufdd6"
_BOUND = re.compile(f"([{_FURNITURE}{_ARTICLE}{_END}])")
_STOPS, _CLOSERS = tuple(".!?…。！？।؟"), "\"'”’“»«)"
# These four are judgements, checked with benchmarks/kept_text.py. Lengths are in characters.
_MANY_WORDS = 20  # which make a paragraph prose however it ends
_LEAST_PROSE_SHARE = 0.25  # of furniture that is the article because no other prose remains
LEAST_ARTICLE = 500  # the prose that can make furniture the article although other prose remains
_TIMES_THE_REST = 2  # how many times that other prose it must then hold


@dataclass(eq=False)
class _Region:
    """The article, or one piece of furniture without the pieces inside it."""

    texts: list[str] = field(default_factory=list)

    def prose_lengths(self) -> Iterator[int]:
        """Yield the length of each paragraph that reads as sentences, which titles and menus do not."""
        for paragraph in filter(None, map(str.strip, "".join(self.texts).split(PARAGRAPH_END))):
            if paragraph.rstrip(_CLOSERS).endswith(_STOPS) or len(paragraph.split(None, _MANY_WORDS)) > _MANY_WORDS:
                yield len(paragraph)

    def length(self) -> int:
        return sum(len(line.strip()) for line in "".join(self.texts).split(PARAGRAPH_END))


def mark(body: LexborNode, elements: list[tuple[str, LexborNode]]) -> None:
    """Put the bounds of furniture and of articles into a page's text. `elements` holds its blocks, with their tags."""
    mains, articles = [], []
    for tag, element in elements:
        if tag not in _CANDIDATES:
            continue
        attributes = element.attributes
        if tag == "main" or attributes.get("role") == "main":
            mains.append(element)
        elif tag == "article":
            articles.append(element)
        elif _is_furniture(tag, element, attributes):
            _enclose(element, _FURNITURE)
    if len(mains) == 1 and _holds_more_than_titles(mains[0]):
        _enclose(mains[0], _ARTICLE)
        if (first := body.first_child) is not None:
            first.insert_before(_FURNITURE)
    elif len(articles) == 1:  # several may be teasers
        _enclose(articles[0], _ARTICLE)


def _holds_more_than_titles(main: LexborNode) -> bool:
    return len(main.text(strip=True)) > sum(len(title.text(strip=True)) for title in main.css("h1, h2"))


def _enclose(element: LexborNode, start: str) -> None:
    element.insert_before(start)
    element.insert_after(_END)


def _is_furniture(tag: str, element: LexborNode, attributes: dict[str, str | None]) -> bool:
    if tag in ("nav", "footer", "noscript") or attributes.get("role") in _ROLES:
        return True
    if tag == "header":
        return not _is_in_section(element)
    if _names_furniture(attributes.get("class")):
        return True
    # A section may be named after its heading, which may be "Navigation".
    is_named = tag == "div" and _names_furniture(attributes.get("id"))
    return is_named and all(child.tag != "h2" for child in element.iter())


@lru_cache(maxsize=1_000)
def _names_furniture(names: str | None) -> bool:
    return bool(names and _NAME.search(names))


def _is_in_section(element: LexborNode) -> bool:
    parent = element.parent
    while parent is not None and parent.tag not in ("body", "header"):
        if parent.tag in ("article", "main", "section") or parent.attrs.get("role") == "main":
            return True
        parent = parent.parent
    return parent is not None and parent.tag == "header"  # which has decided for both


def without_furniture(text: str) -> str:
    """Drop what `mark` marked as furniture, but for any piece that holds far more prose than would remain."""
    if _FURNITURE not in text and _ARTICLE not in text:
        return text
    article = _Region()
    around, pieces = [article], []
    for piece in _BOUND.split(text):
        if piece in (_FURNITURE, _ARTICLE):
            around.append(article if piece == _ARTICLE else _Region())
        elif piece == _END and len(around) > 1:
            around.pop()
        else:
            around[-1].texts.append(piece)
            pieces.append((around[-1], piece))
    furniture = {region for region, _ in pieces} - {article}
    if any(article.prose_lengths()):
        large = (region for region in furniture if sum(map(len, region.texts)) > LEAST_ARTICLE)
        lengths = {region: sum(region.prose_lengths()) for region in large}
        long = {region: length for region, length in lengths.items() if length > LEAST_ARTICLE}
        remaining = sum(article.prose_lengths()) if long else 0
        kept = {region for region, length in long.items() if length > _TIMES_THE_REST * remaining}
    else:
        kept = {region for region in furniture if sum(region.prose_lengths()) > _LEAST_PROSE_SHARE * region.length()}
    kept.add(article)
    return PARAGRAPH_END.join(piece for region, piece in pieces if region in kept)
