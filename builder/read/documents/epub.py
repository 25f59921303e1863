"""EPUB: the pages of its spine, in reading order, each read as HTML."""

import html
import posixpath
import re
import unicodedata
from urllib.parse import unquote

from wordcompany.builder.read.documents import web
from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.markup import parse_xml

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_CDATA = re.compile(rb"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)  # text to XHTML, but a comment to HTML


def read_prose(document: Document) -> str:
    package = document.package()
    names = {_plain(name): name for name in package.namelist()}
    # A book that was unpacked and zipped again may stand in a folder.
    containers = (name for name in names if name.endswith(_plain(_CONTAINER)))
    folder = min(containers, key=len, default="").removesuffix(_plain(_CONTAINER))

    def read(path: str) -> bytes:
        if (name := names.get(folder + _plain(path))) is None:
            raise document.fault(f"it lacks its part {path}")
        return package.read(path if path in package.NameToInfo else name)

    path = parse_xml(read(_CONTAINER)).find(".//{*}rootfile").get("full-path")
    contents = parse_xml(read(path))
    items = {item.get("id"): item for item in contents.iterfind("{*}manifest/{*}item")}
    order = dict.fromkeys(entry.get("idref") for entry in contents.iterfind("{*}spine/{*}itemref"))
    pages = [
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href"))))
        for item in (items[name] for name in order if name in items)
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "").split()
    ]
    if folder + _plain(_ENCRYPTION) in names:  # which may list only fonts
        locked = parse_xml(read(_ENCRYPTION)).iterfind(".//{*}CipherReference")
        if set(pages) & {unquote(reference.get("URI", "")) for reference in locked}:
            raise document.fault("its pages are locked by DRM")
    texts = (web.read_prose(document._replace(data=_without_cdata(read(page)), encoding="utf-8")) for page in pages)
    return "\n\n".join(filter(None, texts))


def _plain(path: str) -> str:
    """Return the one spelling of a path that Windows and macOS may each write in their own way."""
    return unicodedata.normalize("NFC", path).replace("\\", "/").lower()


def _without_cdata(page: bytes) -> bytes:
    return _CDATA.sub(lambda section: html.escape(section[1].decode("latin-1")).encode("latin-1"), page)
