"""HTML's character references, in text that is not HTML."""

import html
import re
from html.entities import html5

_ENTITY = re.compile(r"&(?:#\w{1,8}|\w{1,32});")


def unescaped(text: str) -> str:
    """Replace entities by their characters. Only a whole one counts, though browsers find one in "share&notes"."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])
