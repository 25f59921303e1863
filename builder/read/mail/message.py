"""The subject of one message and its writer's own text. A web page saved as MHTML is one message."""

import email
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import cast

from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.mail.quoting import own_lines, with_quotations_marked
from wordcompany.builder.read.raw.wrapping import unwrapped, wrap_width
from wordcompany.text.decoding import decode
from wordcompany.text.files import is_utf8, plain_name
lazy from wordcompany.builder.read.documents import web

_ASCII_LABELS = ("ascii", "us-ascii", "ansi_x3.4-1968")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s+(?==\?))?)+", re.IGNORECASE)
_REPLY_PREFIXES = re.compile(r"^(\s*\[[^\]]*\])?(?:\s*(?:re|fwd?|aw|wg|sv|tr|rv)(?:\[\d+\])? ?:)+", re.IGNORECASE)
_PART_HEADER = re.compile(rb"^Content-[\w-]+:", re.IGNORECASE | re.MULTILINE)
_DELETED_IN_THUNDERBIRD = re.compile("[0-9a-f]{3}[89a-f]")  # such a message stays until the folder is compacted
# Files, keys and signatures that stand in the text itself. One that was cut off ends with its last line of data.
_EMBEDDED_DATA = re.compile(
    r"^begin [0-7]{3} .+\n(?:[!-M][ -`]*\n)+(?: ?\n|`\n)?(?:end$)?"
    r"|^-----BEGIN PGP [A-Z ]+-----\n(?:\w+: .*\n)*\n?(?:[\w+/=]{40,}\n)*(?:(?:[\w+/=]+\n){0,2}-----END PGP .*)?",
    re.MULTILINE,
)


def read_prose(document: Document) -> str:
    message = email.message_from_bytes(document.data)
    if _DELETED_IN_THUNDERBIRD.fullmatch(str(message["x-mozilla-status"])):
        return ""
    bodies = [_part_prose(part, document) for part in _text_parts(message, is_first=True)]
    subject = " ".join(_REPLY_PREFIXES.sub(r"\1", _header(message, "subject", document.encoding)).split())
    if document.kept:  # other headers hold addresses, so they are kept only by name
        headers = {name.lower(): _header(message, name, document.encoding) for name in document.kept if name in message}
        document.keep(headers | {"date": _day(message), "subject": subject})
    return "\n\n".join([subject, *bodies])


def _day(message: Message) -> str:
    """Return the day on which a message was sent, by its writer's clock."""
    try:
        return parsedate_to_datetime(str(message["date"])).date().isoformat()
    except ValueError, OverflowError:
        return ""


def _header(message: Message, wanted: str, encoding: str) -> str:
    stored = next((value for name, value in message.raw_items() if name.lower() == wanted.lower()), "")
    data = stored.encode("ascii", "surrogateescape")
    text = data.decode(errors="replace") if is_utf8(data) else _decoded(data, message.get_content_charset(), encoding)
    return " ".join(_ENCODED_WORDS.sub(lambda words: _decoded_words(words[0], encoding), text).split())


def _decoded_words(words: str, encoding: str) -> str:
    try:
        pieces = decode_header(words)
    except HeaderParseError:
        return "\N{REPLACEMENT CHARACTER}"
    return "".join(_decoded(piece, label, encoding) if isinstance(piece, bytes) else piece for piece, label in pieces)


def _decoded(data: bytes, label: str | None, encoding: str) -> str:
    """Decode text by its label. Programs call anything ASCII, so that label says no more than an unknown one."""
    return decode(data, None if label in _ASCII_LABELS else label, encoding, "replace")


def _text_parts(part: Message, is_first: bool) -> Iterator[Message]:
    """Yield the parts that a mail program shows as the body. A named part below the first is an attached file."""
    if part.get_content_disposition() == "attachment" or (not is_first and part.get_filename()):
        return
    if part.get_content_type() in ("text/plain", "text/html"):
        yield part
    elif part.get_content_maintype() == "multipart" and not part.is_multipart():
        if _PART_HEADER.search(_payload(part)):
            raise ValueError("its parts cannot be told apart")
        yield part  # a list's server took the attachments out, and left the header
    elif part.get_content_maintype() == "multipart":
        children = cast(list[Message], part.get_payload())
        if part.get_content_subtype() == "alternative":
            versions = (list(_text_parts(child, is_first)) for child in children)
            yield from next((parts for parts in versions if any(_payload(each).strip() for each in parts)), [])
        elif part.get_content_subtype() == "related":  # the others are its pictures and frames
            roots = [child for child in children if child["content-id"] == part.get_param("start", "")]
            yield from _text_parts((roots or children)[0], is_first)
        else:
            for place, child in enumerate(children):
                yield from _text_parts(child, is_first and place == 0)


def _payload(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True))


def _part_prose(part: Message, document: Document) -> str:
    data, label = _payload(part), part.get_content_charset()
    is_html = part.get_content_subtype() == "html"
    is_saved_page = is_html and plain_name(document.name).lower().endswith((".mht", ".mhtml"))
    if is_saved_page and not label:  # the page itself declares its encoding
        return web.read_prose(document._replace(data=data))
    text = _decoded(data, label, document.encoding).replace("\r\n", "\n")
    if is_saved_page:
        return web.html_prose(text)
    if is_html:
        text = web.html_prose(with_quotations_marked(text))
    lines = own_lines(_EMBEDDED_DATA.sub("", text).split("\n"))
    text = "\n".join(line[1:] if line.startswith(">From ") else line for line in lines).rstrip("_-\n ")
    if str(part.get_param("format")).lower() == "flowed":  # a space ends each line that runs on
        text = text.replace(" \n\n", "\n\n").replace(
            " \n", "" if str(part.get_param("delsp")).lower() == "yes" else " "
        )
    own = text.encode(errors="replace")
    return unwrapped(own, width).decode() if (width := wrap_width(own)) else text
