"""A page's furniture, such as menus and footers, is left out only where the article remains.

Its bounds are marked in the text, so that one pass weighs all of it, however it nests.
"""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from wordcompany.builder.read.documents.markup import PARAGRAPH_END

MAIN = "main:not([hidden]), [role=main]"

_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "doc-toc", "doc-index"}
_NAME = re.compile(
    r"(?<!\S)(?:nav(?:header|footer|bar|igation|box)?|menu|breadcrumbs?|toc|toctree-wrapper|sphinxsidebar|site-header|"
    r"(?:site-)?footer|pagination|cookie-banner|pg-boilerplate)(?!\S)"
)
_CANDIDATES = "div, aside, section, ul, ol, table, nav, header, footer, noscript, article, main"
# Noncharacters, which no text holds, stand where furniture and an article start, and where either ends.
_FURNITURE, _ARTICLE, _END = "\ufdd4\ufdd5\ufdd6"
_BOUND = re.compile(f"([{_FURNITURE}{_ARTICLE}{_END}])")
_SENTENCE_END = re.compile(r"""[.!?…。！？।؟]["'”’“»«)]*\Z""")
# These three are judgements, checked with benchmarks/kept_text.py. Lengths are in characters.
_LONG_PARAGRAPH = 120  # which is prose however it ends
_LEAST_ARTICLE = 500  # the prose that can make furniture the article although other prose remains
_TIMES_THE_REST = 2  # how many times that other prose it must then hold


@dataclass(eq=False)
class _Region:
    """The article, or one piece of furniture without the pieces inside it."""

    texts: list[str] = field(default_factory=list)

    def prose_length(self) -> int:
        """Count the characters of the paragraphs that read as sentences, which titles and menus do not."""
        paragraphs = (" ".join(each.split()) for each in "".join(self.texts).split(PARAGRAPH_END))
        return sum(len(each) for each in paragraphs if len(each) >= _LONG_PARAGRAPH or _SENTENCE_END.search(each))


def mark(body: LexborNode) -> None:
    """Put the bounds of furniture and of articles into a page's text."""
    mains, articles = [], []
    for element in body.css(_CANDIDATES):
        tag, attributes = element.tag, element.attributes
        if tag == "main" or attributes.get("role") == "main":
            mains.append(element)
        elif tag == "article":
            articles.append(element)
        elif tag == "noscript" and len(element.text(strip=True)) < _LEAST_ARTICLE:  # a plea to turn scripts on
            element.decompose(recursive=False)
        elif _is_furniture(element, attributes):
            _enclose(element, _FURNITURE)
    if len(mains) == 1:
        _enclose(mains[0], _ARTICLE)
        if (first := body.first_child) is not None:
            first.insert_before(_FURNITURE)
    elif len(articles) == 1:  # several may be teasers
        _enclose(articles[0], _ARTICLE)


def _enclose(element: LexborNode, start: str) -> None:
    element.insert_before(start)
    element.insert_after(_END)


def _is_furniture(element: LexborNode, attributes: dict[str, str | None]) -> bool:
    if element.tag in ("nav", "footer", "noscript") or attributes.get("role") in _ROLES:
        return True
    if element.tag == "header":
        return not _is_in_section(element)
    if _NAME.search(attributes.get("class") or ""):
        return True
    # A section may be named after its heading, which may be "Navigation".
    is_named = element.tag == "div" and _NAME.search(attributes.get("id") or "")
    return bool(is_named) and all(child.tag != "h2" for child in element.iter())


def _is_in_section(element: LexborNode) -> bool:
    parent = element.parent
    while parent is not None and parent.tag not in ("article", "main", "section"):
        if parent.attrs.get("role") == "main":
            return True
        parent = parent.parent if parent.tag != "html" else None
    return parent is not None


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
    lengths = {region: region.prose_length() for region in {region for region, _ in pieces} - {article}}
    kept = {article}
    if any(lengths.values()):
        remaining = article.prose_length()
        least = max(_TIMES_THE_REST * remaining, _LEAST_ARTICLE) if remaining else 0
        kept.update(region for region, length in lengths.items() if length > least)
    return PARAGRAPH_END.join(piece for region, piece in pieces if region in kept)
