"""Plain text, and WikiExtractor's output."""

import re
from collections.abc import Iterator

from wordcompany.builder.read.blocks import BETWEEN_WORDS, UNSPACED_RUN, Passage, read_blocks
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.raw.entities import unescaped
from wordcompany.builder.read.raw.fields import Values, attributes_of, values_of
from wordcompany.builder.read.raw.records import read_records
from wordcompany.builder.read.raw.wrapping import unwrapped, wrap_width
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import SettingsError
from wordcompany.settings import CountSettings
from wordcompany.storage.members.text import kept_fields
from wordcompany.text.decoding import decode

# These sizes are judgements, not tuned.
_SHORT_BLOCK_BYTES = 10_000  # a shorter block keeps the wrapping width of the one before it
_GUTENBERG_HEADER_BYTES, _GUTENBERG_LICENCE_BYTES = 3_000, 25_000
_GUTENBERG_START = re.compile(rb"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")
_GUTENBERG_END = re.compile(rb"\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{8,}")
_ARTICLE_END = re.compile(r"^</doc>[ \t]*$", re.MULTILINE)
_ARTICLE_START = re.compile(r"^<doc\b.*>[ \t]*\n?", re.MULTILINE)
# A tag's attributes have values, which keeps "x<y and z>w" from being one.
_ATTRIBUTES = r"""(?: +[\w:-]+ *= *(?:"[^"\n\0]*"|'[^'\n\0]*'|[^\s<>"'\0]+))* */?>"""
_MARKUP = re.compile(rf"</?[A-Za-z][\w:-]*{_ATTRIBUTES}|__[A-Z]+__|\b(?:formula|codice)_\d+\b")
_LINK = re.compile(rf"</?a{_ATTRIBUTES}")
_LINE_PREFIX = re.compile(r"Section::::|BULLET::::(?:-|\d+\.)?")


def read_plain(source: Source, settings: CountSettings, job: Job) -> Iterator[Passage]:
    width = None
    for block in read_blocks(source, settings, (b"\n\n", b".\n", *BETWEEN_WORDS), UNSPACED_RUN):
        if block.first_line == 1 and not settings.spacy_model:
            _note_unspaced_script(block.text[:3_000].decode(errors="ignore"), job)
        text = _without_gutenberg_licence(block.text, job)
        if settings.boundary != "line" and not (width and len(text) < _SHORT_BLOCK_BYTES):
            width = wrap_width(text)
        yield Passage(source, unwrapped(text, width) if width else text)
    yield Passage(source, b"\0")


def read_wiki(source: Source, settings: CountSettings, job: Job) -> Iterator[Passage]:
    if decode(source.head(), errors="ignore").lstrip().startswith("{"):
        articles = read_records(source, settings, job)
        yield from (passage._replace(text=_without_markup(passage.text.decode())) for passage in articles)
        return
    if settings.text_field:
        raise SettingsError("--text-field: WikiExtractor's output has fields only when it is JSON")
    first_article, kept = 1, kept_fields(settings)
    open_article_fields: list[Values] = []
    for block in read_blocks(source, settings, (b"</doc>\n", b"\n")):
        marked = block.text.decode()
        if kept:
            open_article_fields += [values_of(attributes_of(tag), kept) for tag in _ARTICLE_START.findall(marked)]
        text = _without_markup(_ARTICLE_END.sub("\0", _ARTICLE_START.sub("", marked)))
        articles_ended = text.count(0)
        yield Passage(source, text, first_article, open_article_fields[:articles_ended])
        first_article, open_article_fields = first_article + articles_ended, open_article_fields[articles_ended:]
    yield Passage(source, b"\0", first_article, open_article_fields[:1])


def _without_gutenberg_licence(text: bytes, job: Job) -> bytes:
    """Cut off the header and licence that every Gutenberg book has, which would outweigh the books' rarer words."""
    start = _GUTENBERG_START.search(text, 0, _GUTENBERG_HEADER_BYTES)
    end = _GUTENBERG_END.search(text, max(len(text) - _GUTENBERG_LICENCE_BYTES, start.end() if start else 0))
    if not start and not end:
        return text
    job.note("Project Gutenberg's headers and licences were left out.")
    is_last = end and not _GUTENBERG_START.search(text, end.end())  # books may have been joined with cat
    return text[start.end() if start else 0 : end.start() if end and is_last else None]


def _without_markup(text: str) -> bytes:
    text = unescaped(unescaped(text))  # the wiki's own entities were escaped once more
    return _MARKUP.sub(" ", _LINK.sub("", _LINE_PREFIX.sub("", text))).encode()


def _note_unspaced_script(start: str, job: Job) -> None:
    if not start.isascii() and 2 * sum(map(len, _UNSPACED_SCRIPT.findall(start))) > len(start):
        job.note(
            "The text is in a script written without spaces, and was split only at its spaces and "
            "punctuation. --annotate spacy:MODEL finds its words."
        )
