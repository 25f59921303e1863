"""Mends the text of HTML where a browser's parser would lose words, or take quadratic time."""

import re
from collections import Counter

_VOID = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
_END_IS_OPTIONAL = "p|li|dd|dt|td|th|tr|thead|tbody|tfoot|option|html|head|body"
# These are markup even if they never close, since they hide nothing then.
_HARMLESS = "a|b|i|u|em|strong|span|font|small|big|sub|sup|code|div|center|blockquote|ul|ol|h[1-6]"
_NEEDS_NO_END = re.compile(f"{_VOID}|{_END_IS_OPTIONAL}|{_HARMLESS}")
_SELF_CLOSED = re.compile(rf"""<(?!(?:{_VOID})\b)([a-z][\w:-]*+)(?:[^<>]*+(?<=["'\s]))?""", re.IGNORECASE)
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_VOID}|{_END_IS_OPTIONAL}|a)\b)([a-z][\w:-]*+)[^<>]*+>", re.IGNORECASE)
# The parser's time for a tag grows with its depth. Both numbers are judgements.
_TAGS_WORTH_CHECKING, _DEEPEST = 10_000, 1_000
# Each paragraph reopens every unclosed <font> that differs from the others. One with a style may hide its text.
_FONT = re.compile(r"<font\s(?![^<>]*(?:none|hidden))[^<>]*>", re.IGNORECASE)
_ATTRIBUTES = r"""(?:"[^"]{0,2000}"|[^<>])*+"""
# The first line passes over the commonest tags, for speed.
_OPENING = re.compile(
    rf"""<(?!/?(?:{_END_IS_OPTIONAL}|{_HARMLESS})>|a href="[^"<>]*">)"""
    rf"(?:(?P<end>/?)(?P<name>[a-zA-Z][\w:.-]*+)(?P<attributes>(?:[\s/]{_ATTRIBUTES})?)>"
    r"|(?P<comment>!--)|(?!!(?i:doctype)|\?xml))"
)
_BARE_AMPERSAND = re.compile(r"&(?!#|\w+;|nbsp\b|amp\b)")


def with_closed_elements(page: str) -> str:
    """Close what XHTML closes, such as <script/>. Like browsers, flatten what nests past a great depth."""
    *pieces, rest = page.split("/>")
    page = "".join([*map(_with_end_tag, pieces), rest])
    if len(page) < len("<b>") * _TAGS_WORTH_CHECKING:
        return page
    page = _FONT.sub("<font>", page)
    if page.count("<") < _TAGS_WORTH_CHECKING:
        return page
    depths: Counter[str] = Counter()
    closed_early: Counter[str] = Counter()

    def flattened(tag: re.Match[str]) -> str:
        name, is_end = tag[2].lower(), bool(tag[1])
        if not is_end and depths[name] == _DEEPEST:  # it follows the element that it would stand in
            closed_early[name] += 1
            return f"</{name}>{tag[0]}"
        if is_end and closed_early[name] and depths[name] < _DEEPEST:
            closed_early[name] -= 1
            return ""
        depths[name] = max(depths[name] + (-1 if is_end else 1), 0)
        return tag[0]

    return _NESTING_TAG.sub(flattened, page)


def _with_end_tag(piece: str) -> str:
    """Finish a piece of a page that stood before "/>"."""
    tag = _SELF_CLOSED.fullmatch(piece, piece.rfind("<"))
    return f"{piece}></{tag[1]}>" if tag else f"{piece}/>"


def with_stray_marks_as_text(text: str) -> str:
    """Escape each "<" and "&" that is no markup, in prose with some HTML: x<y, <ann@example.org>, a <main> tag."""
    openings = list(_OPENING.finditer(text))
    closed = _closed(openings)
    last_comment_end = text.rfind("-->")
    pieces, done = [], 0
    for opening in openings:
        is_markup = opening.start() < last_comment_end if opening["comment"] else _is_tag(opening, closed)
        if not is_markup:
            pieces += [text[done : opening.start()], "&lt;"]
            done = opening.start() + 1
    return _BARE_AMPERSAND.sub("&amp;", "".join([*pieces, text[done:]]))


def _closed(openings: list[re.Match[str]]) -> set[int]:
    """Return the places of the start tags that have an end tag."""
    waiting: dict[str, list[int]] = {}
    closed = set()
    for tag in openings:
        if tag["name"]:
            starts = waiting.setdefault(tag["name"].lower(), [])
            if not tag["end"]:
                starts.append(tag.start())
            elif starts:
                closed.add(starts.pop())
    return closed


def _is_tag(opening: re.Match[str], closed: set[int]) -> bool:
    if not opening["name"]:
        return False
    attributes = opening["attributes"].strip()
    if opening["end"] or opening.start() in closed or attributes.endswith("/"):
        return True
    if attributes and "=" not in attributes:  # as in "a<b and c>d"
        return False
    name = opening["name"].lower()
    return bool(_NEEDS_NO_END.fullmatch(name) or (attributes and name in ("table", "details", "section")))
