"""HTML, parsed by lexbor as browsers parse it: what a reader sees, without furniture or listings of code."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from wordcompany.builder.read.documents import furniture, markup
from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.loose_html import with_closed_elements
from wordcompany.builder.read.raw.wrapping import unwrapped, wrap_width
from wordcompany.text.decoding import decode

_BLOCKS = frozenset(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form "  # noqa: SIM905
    "h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p section summary table td th tr ul".split()
)
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary"})
_NOT_PROSE = frozenset(
    "title script style template svg math iframe noembed noframes object select datalist textarea rt rp".split()  # noqa: SIM905
)
_BREAKS = {"br": markup.LINE_END, "img": " ", "input": " "}
_HANDLED = {*_BLOCKS, *_BREAKS, *_NOT_PROSE, "noscript", "pre", "sup", "button"}
# Permalinks, and the marks of notes and pages
_MARKS = (
    r"[role^=doc-]:is([role=doc-noteref], [role=doc-backlink], [role=doc-pagebreak]), "
    r"[epub\:type]:is([epub\:type~=noteref], [epub\:type~=backlink], [epub\:type~=pagebreak]), "
    "a.headerlink, span:is(.mw-editsection, .pagenum), sup.footnote-definition-label"
)
_WORDS_OF_MARKS = (
    "doc-",
    "epub:",
    "headerlink",
    "mw-editsection",
    "pagenum",
    "footnote-definition",
)  # far quicker to look for
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_CHARSET = re.compile(rb"""<(?:meta[^<>]+charset|\?xml[^<>]+encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
_NOTE_NUMBER = re.compile(r"\s*\d{1,3}(?:[,–-] ?\d{1,3})*\s*")
# What stands before a note's number. A unit or a variable, as in km² and x², is shorter.
_WORD_END = re.compile(r"(?:[^\W\d]{3}|[.,;:!?”’\"])\Z")
_WORD_START = re.compile(r"[^\W\d]{3}")  # an isotope's symbol, as in ¹⁴C, is shorter
_LONGEST_MARK = 40  # in characters; a judgement


def read_prose(document: Document) -> str:
    declared = _CHARSET.search(document.data, 0, 4_096)
    label = declared[1].decode() if declared else None
    if not label or not label.lower().startswith("utf"):
        return html_prose(document.text(label))
    # A label that can be read as ASCII is not in UTF-16. Browsers bear a character cut in half, as in a teaser.
    page = decode(document.data, "utf-8", errors="replace")
    broken = page.count("\ufffd")
    if broken and 2 * broken > len(page) - len(page.encode("ascii", "ignore")):  # it is in another encoding
        page = document.text()
    return html_prose(page)


def html_prose(page: str, leave_out: str = "") -> str:
    """Return the paragraphs of some HTML, without the elements that match the CSS selector `leave_out`."""
    tree = LexborHTMLParser(with_closed_elements(page), options=LexborDocumentOptions.WO_EVENTS)
    if (body := tree.body) is None:  # a set of frames
        return ""
    for element in body.css(leave_out) if leave_out else ():
        element.replace_with(markup.PARAGRAPH_END)
    _drop_hidden(body)
    for mark in body.css(_MARKS) if any(word in page for word in _WORDS_OF_MARKS) else ():
        if len(mark.text(strip=True)) <= _LONGEST_MARK:
            _drop(mark)
    elements = [(tag, element) for element in body.traverse() if (tag := element.tag or "") in _HANDLED]
    furniture.mark(body, elements)
    _mark_breaks(elements)
    text = markup.paragraphs(furniture.without_furniture(body.text()))
    # Some pages end every line of a paragraph with <br>.
    is_broken = text.count("\n") > 3 * text.count("\n\n")
    return unwrapped(text.encode(), width).decode() if is_broken and (width := wrap_width(text.encode())) else text


def _drop(element: LexborNode) -> None:
    element.decompose(recursive=False)  # what it holds goes with it, and stays safe to look at


def _drop_hidden(body: LexborNode) -> None:
    """Drop what no reader sees. A click shows an answer or a tab, and a script shows the wrapper of a whole page."""
    if not (candidates := body.css("[hidden], [style], dialog")):
        return
    controls = (each for each in body.css("[aria-controls]") if _is_question(each))
    opened = {name for control in controls for name in control.attrs.sget("aria-controls").split()}
    wrappers = {body.mem_id}
    wrapper = body.css_first(furniture.MAIN)
    while wrapper is not None:
        wrappers.add(wrapper.mem_id)
        wrapper = wrapper.parent
    for element in candidates:
        attributes = element.attributes
        is_hidden = attributes.get("hidden", "until-found") != "until-found"
        is_closed = element.tag == "dialog" and "open" not in attributes
        if not (is_hidden or is_closed or _HIDING_STYLE.search(attributes.get("style") or "")):
            continue
        # React sends the parts of a page in hidden elements, named "S:0" and so on, and then moves them into place.
        is_moved = (element.id or "").startswith("S:")
        is_shown = element.mem_id in wrappers or element.id in opened or attributes.get("role") == "tabpanel"
        if not (is_shown or is_moved):
            _drop(element)


def _is_question(control: LexborNode) -> bool:
    """Tell whether a button is a heading of the text, which opens what stands below it."""
    parent = control.parent
    is_heading = control.tag in _HEADINGS or (parent is not None and parent.tag in _HEADINGS)
    return is_heading or control.text(strip=True).endswith("?")


def _mark_breaks(elements: list[tuple[str, LexborNode]]) -> None:
    """Put marks into the text where paragraphs and lines end, and drop the elements that hold no prose."""
    paragraph_end = markup.PARAGRAPH_END.encode()
    for tag, element in elements:
        if tag in _BLOCKS:
            element.insert_before(paragraph_end)
            element.insert_after(paragraph_end)
        elif tag in _BREAKS:
            element.insert_after(_BREAKS[tag])
        elif tag in _NOT_PROSE:
            _drop(element)
        elif tag == "pre" and element.css_first("p, table") is None:
            element.replace_with(markup.PARAGRAPH_END.join(["", *_preformatted_prose(element), ""]))
        elif tag == "sup" and _is_note_mark(element):
            _drop(element)
        elif tag == "noscript" and len(element.text(strip=True)) < furniture.LEAST_ARTICLE:
            element.replace_with(" ")  # it only asks for scripts to be turned on
        elif tag == "button":
            element.replace_with(f"{element.text()}{markup.PARAGRAPH_END}" if _is_question(element) else " ")


def _is_note_mark(raised: LexborNode) -> bool:
    """Tell a link to a note, or the number of a note or a verse, from a power or an isotope."""
    before, after, parent = raised.prev, raised.next, raised.parent
    is_whole_link = parent is not None and parent.tag == "a" and before is None and after is None
    if is_whole_link or any(child.tag == "a" for child in raised.iter()):
        return True
    if not _NOTE_NUMBER.fullmatch(raised.text(deep=False)):
        return False
    follows_word = before is not None and _WORD_END.search(before.text()[-3:])
    return bool(follows_word or (after is not None and _WORD_START.match(after.text_content or "")))


def _preformatted_prose(listing: LexborNode) -> list[str]:
    """Archives of mail and old books hold their prose in <pre>. Return its paragraphs, or none if it is code."""
    first = next(listing.iter(), None)
    is_code = listing.attrs.get("class") or (first is not None and first.tag in ("code", "span"))
    text = b"" if is_code else listing.text().encode()
    return unwrapped(text, width).decode().split("\n") if (width := wrap_width(text)) else []
