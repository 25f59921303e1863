"""The format of a file, from its name and from how it starts."""

import os
import re

from wordcompany.builder.read.raw import fields
from wordcompany.builder.read.tagged.tag_sets import is_known_tag
from wordcompany.builder.read.tagged.word_tag import is_word_tag
from wordcompany.text.decoding import decode
from wordcompany.text.files import plain_name

DOCUMENTS = ("tei", "markdown", "html", "rst", "epub", "docx", "pdf")
PROSE = ("text", "wiki", "mail", *DOCUMENTS)
RECORDS = ("json", "jsonl", "csv", "tsv", "parquet")
TAGGED = ("conllu", "vertical", "tagged", "bnc")
# Beside these formats, a file may be of a kind that is not read.
HIDDEN, PACKAGING, OTHER, XML = "hidden", "packaging or licence", "other", "other XML"
BROKEN_LINK = "broken link"
UNNAMED_TEXT = "text under an unknown suffix"
UNREADABLE = (
    "RTF",
    "old Word",
    "OpenDocument",
    "LaTeX",
    "PostScript",
    "DjVu",
    "Kindle",
    "slide",
    "spreadsheet",
    "subtitle",
)
UNOPENED = "7z, RAR or unnamed archive"

_SUFFIXES = {
    "text": "txt text",
    "html": "html htm xhtml",
    "markdown": "md markdown mdown mkd mdx qmd rmd",
    "rst": "rst rest",
    "tei": "tei",
    "pdf": "pdf",
    "docx": "docx",
    "epub": "epub",
    "mail": "eml emlx mbox mbx mht mhtml",
    "json": "json",
    "jsonl": "jsonl ndjson",
    "csv": "csv",
    "tsv": "tsv tab",
    "parquet": "parquet",
    "conllu": "conllu conll conllup cupt",
    "vertical": "vert vrt vertical",
    "tagged": "pos tagged",
    XML: "xml",
    "RTF": "rtf",
    "old Word": "doc",
    "OpenDocument": "odt",
    "LaTeX": "tex",
    "PostScript": "ps",
    "DjVu": "djvu",
    "Kindle": "mobi azw azw3",
    "slide": "ppt pptx odp",
    "spreadsheet": "xls xlsx ods",
    "subtitle": "srt vtt",
    UNOPENED: "7z rar",
    OTHER: "png jpg jpeg gif svg ico webp mp3 mp4 wav woff woff2 ttf css js map py pyc c h cpp java sh sql npz log "
    "yml yaml toml ini cfg bak bib po ann msf plist",
}
_BY_SUFFIX = {"." + suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_NAMES = {"html": "HTML", "markdown": "Markdown", "rst": "reStructuredText", "jsonl": "JSON Lines", "conllu": "CoNLL-U"}
_NAMES |= {"parquet": "Parquet", "tagged": "word_TAG", "wiki": "WikiExtractor"}
_NAMES |= {kind: kind.upper() for kind in ("tei", "pdf", "docx", "epub", "json", "csv", "tsv", "bnc")}

_SIGNATURES = {
    rb"%PDF-": "pdf",
    rb"\{\\rtf": "RTF",
    rb"\xd0\xcf\x11\xe0": "old Word",
    rb"PAR1[\0-\x1f]": "parquet",
    rb"PK\x03\x04.{26}mimetypeapplication/epub": "epub",
    rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": UNOPENED,
}
_SIGNATURE = re.compile(b"|".join(b"(%b)" % start for start in _SIGNATURES), re.S)
_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*+<(?:\w+:)?([\w.]+)", re.S | re.I)
_BY_ROOT = {"html": "html", "tei": "tei", "tei.2": "tei", "teicorpus": "tei", "bncdoc": "bnc", "bnc": "bnc"}
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*[,\]]')
_PYTHON_RECORD = re.compile(r"\s*\[?\{'\w+': ")  # the JSON reader says what is wrong with it
_HTML_PART = re.compile(r"\s*<(!doctype html|head|body|div|article|section|h1)[\s>]", re.I)
_HTML_FRAGMENT = re.compile(r"\s*<(p|meta|title|link|style|script|main|table|ul|span|h2)[\s>]", re.I)
# These sizes and shares are judgements, not tuned.
_SAMPLE_LINES, _PROSE_SAMPLE_CHARACTERS = 100, 2_000
_LEAST_TAGGED_ROWS = 0.8  # the share of a vertical file's rows that have a known tag
_LEAST_WORDS, _LEAST_LETTERS = 0.75, 0.4  # the shares of tokens that are words, and of letters, in prose
_CONLLU = re.compile(r"^(# global\.columns =|1(\t[^\t\n]+){9}\n2\t)", re.M)
_STRUCTURE = re.compile(r"^<(s|sentence)\b[^\n]*>\n(<.*>\n)*[^\t\n]+\t", re.M)
_PROSE_WORD = re.compile(r"\W{0,2}[^\W_][^\s_=(){}<>/\\]*\W{0,3}|[^\s={}]{1,2}")
MBOX_SEPARATOR = (
    r"From (?:(?:-|\S{1,99}@\S{1,99}|MAILER-DAEMON)(?: .{0,60}\d:\d\d.{0,30})? ?|"
    r"(?:.{0,200} )?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? [ \w]{5,12} \d?\d:\d\d.{0,30})?\n(?=>?[\w-]{1,80}:|>From )"
)
"""The line that starts a message in a mailbox: a sender and a date, above a header."""
_MAIL_START = re.compile(
    rf"\s*(?:(?P<mailbox>{MBOX_SEPARATOR})|\d+ *\n)?(?P<headers>(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+)"
)
_TRANSPORT_HEADER = re.compile(r"^(?:Received|Return-Path|Delivered-To|Message-ID|MIME-Version):", re.M | re.I)
_SENDER_HEADER = re.compile(r"^From:.*@", re.M | re.I)
_MAIL_INDEX = re.compile(r"dovecot[-.].*|courierimap\w+|maildir(?:folder|size)|table_of_contents|msgfilterrules\.dat")
_SPHINX_SOURCE = re.compile(r"\.(rst|md)\.txt$")


def kind_name(kind: str) -> str:
    return _NAMES.get(kind, kind)


def kind_by_name(location: str) -> str:
    name = _SPHINX_SOURCE.sub(r".\1", plain_name(location).lower())
    if re.search(r"wiki_\d+$", name):
        return "wiki"
    if _MAIL_INDEX.fullmatch(name):
        return OTHER
    return _BY_SUFFIX.get(os.path.splitext(name)[1], UNNAMED_TEXT)


def kind_by_content(named_kind: str, head: bytes, encoding: str, text_field: str | None) -> str:
    """Tell a file's kind from its first bytes. A vague name, such as .txt, gives way to the content."""
    signature = _SIGNATURE.match(head)
    signature_kind = list(_SIGNATURES.values())[signature.lastindex - 1] if signature and signature.lastindex else None
    if signature_kind and not (
        signature_kind in (UNOPENED, "old Word") and named_kind in ("docx", "epub", *UNREADABLE)
    ):
        return signature_kind
    text = _decoded(head, encoding)
    if named_kind in ("text", UNNAMED_TEXT, OTHER, "csv", "tsv") and (_JSON.match(text) or _PYTHON_RECORD.match(text)):
        return "json"
    if named_kind not in ("text", UNNAMED_TEXT, XML):
        return named_kind
    if _is_mail(text, named_kind):
        return "mail"
    if kind := _marked_up(text) or _annotated(text):
        return kind
    if named_kind == XML or text.startswith("<?xml"):
        return XML
    if _HTML_FRAGMENT.match(text) and "</" in text:  # a vertical file may start so too
        return "html"
    if _is_table(text, text_field):
        return "csv"
    return named_kind if named_kind == "text" or _reads_as_prose(text) else OTHER


def _decoded(head: bytes, encoding: str) -> str:
    try:
        text = decode(head, encoding=encoding, errors="ignore")
    except UnicodeError:  # a few codecs cannot ignore
        return ""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _is_mail(text: str, named_kind: str) -> bool:
    """Say whether a text starts as a mailbox or a message does. In a .txt, a memo may have From and To as well."""
    if not (start := _MAIL_START.match(text)):
        return False
    if start["mailbox"] or _TRANSPORT_HEADER.search(start["headers"]):
        return True
    is_memo = named_kind == "text" and "content-type:" not in start["headers"].lower()
    return not is_memo and bool(_SENDER_HEADER.search(start["headers"]))


def _marked_up(text: str) -> str | None:
    if re.match(r'\s*<doc id="[^"]*"[^>\n]* url="[^>\n]*title=.*\n[^<\t]*\n', text):
        return "wiki"
    if _HTML_PART.match(text):
        return "html"
    return _BY_ROOT.get(root[1].lower()) if (root := _ROOT.match(text)) else None


def _annotated(text: str) -> str | None:
    has_tabs = "\t" in text
    if (has_tabs or text.startswith("#")) and _CONLLU.search(text):
        return "conllu"
    if (has_tabs and _STRUCTURE.search(text)) or _has_tag_column(text, "\t" if has_tabs else None):
        return "vertical"
    return "tagged" if is_word_tag(text[:1_000]) else None


def _has_tag_column(text: str, separator: str | None) -> bool:
    rows = [line.split(separator) for line in text.split("\n")[:_SAMPLE_LINES] if line and not line.startswith("<")]
    tags = [row[1] for row in rows if 1 < len(row) == len(rows[0]) and " " not in row[0]]
    if separator is None and len(set(filter(str.isupper, tags))) < 2:  # a line of prose may start "Vitamin A"
        return False
    return sum(map(is_known_tag, tags)) > max(2, _LEAST_TAGGED_ROWS * len(rows))


def _is_table(text: str, text_field: str | None) -> bool:
    """Say whether a text is a table. Unless the user has named a field, it needs a header beyond doubt."""
    header, _, below = text.lstrip().partition("\n")
    cells = [cell.strip(' "') for cell in re.split("[,;|\t]", header)]
    if fields.named(cells, text_field or fields.DEFAULT_FIELD) is None:
        return False
    separator = max(",;|\t", key=header.count)
    return bool(text_field) or (len(cells) > 1 and f"{separator} " not in header and separator in below)


def _reads_as_prose(text: str) -> bool:
    """Say whether a text is prose, and not a program, a table of numbers or a picture."""
    tokens = text[:_PROSE_SAMPLE_CHARACTERS].split()
    words = sum(bool(_PROSE_WORD.fullmatch(token)) for token in tokens)
    letters = sum(map(str.isalpha, text[:_PROSE_SAMPLE_CHARACTERS]))
    return "\0" not in text and words >= _LEAST_WORDS * len(tokens) and letters > _LEAST_LETTERS * len("".join(tokens))
