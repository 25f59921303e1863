"""Turns bytes into text. A byte order mark comes first, then the charset that a file declares, then --encoding."""

import codecs

import webencodings

# UTF-32 stands first, since its little-endian mark starts with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def decode(data: bytes, label: str | None = None, encoding: str = "utf-8", errors: str = "strict") -> str:
    """Return the text of some bytes.

    `label` is the charset that they declare, and means what it does on the web, where Latin-1 is Windows-1252.
    `encoding` is one of Python's names, and holds where there is no byte order mark and no known label.
    """
    return data.decode(encoding_of(data, label, encoding), errors).removeprefix("\ufeff")


def encoding_of(start: bytes, label: str | None = None, encoding: str = "utf-8") -> str:
    """Return Python's name for the encoding in which `decode` reads bytes that start like this."""
    if marked := next((name for mark, name in _MARKS.items() if start.startswith(mark)), None):
        return marked
    declared = webencodings.lookup(label) if label else None
    if declared is None or declared.name in ("replacement", "x-user-defined"):  # neither is an encoding of text
        return encoding
    return "gb18030" if declared.name == "gbk" else str(declared.codec_info.name)  # as browsers read GBK
