"""Mail, by the standard library: each message's subject and body. A web page saved as MHTML is one message."""

import email
import email.policy
import re
from email.message import EmailMessage, MIMEPart
from typing import cast

from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.web import html_prose
from wordcompany.builder.read.raw.wrapping import unwrapped, wrap_width

_MBOX_SEPARATOR = re.compile(rb"^From .* \d\d:\d\d.*\n", re.MULTILINE)
_QUOTED_LINE = re.compile(r"^>(?!From ).*\n?", re.MULTILINE)  # it is counted in the message that it comes from


def read_prose(document: Document) -> str:
    stored = filter(bytes.strip, _MBOX_SEPARATOR.split(document.data))
    messages = (email.message_from_bytes(data, policy=email.policy.default) for data in stored)
    return "\n\n".join(f"{message.get('subject', '')}\n\n{_body(message, document)}" for message in messages)


def _body(message: EmailMessage, document: Document) -> str:
    if (part := message.get_body(("plain", "html"))) is None:
        return ""
    text = part.get_content() if part.get_content_charset() else _undeclared(part, document)
    if part.get_content_subtype() == "html":
        return html_prose(text)
    unquoted = _QUOTED_LINE.sub("", text.replace("\r\n", "\n")).encode(errors="replace")
    return (unwrapped(unquoted, width) if (width := wrap_width(unquoted)) else unquoted).decode()


def _undeclared(part: MIMEPart, document: Document) -> str:
    """Decode a part's text. The library would take a part that names no encoding for ASCII."""
    return document._replace(data=cast(bytes, part.get_payload(decode=True))).utf8().decode()
