"""DOCX, by python-docx: the body, its tables and its notes, as they read with all changes accepted."""

import re
from functools import cache
from io import BytesIO
from typing import Any

from docx.opc.package import OpcPackage, Unmarshaller
from docx.opc.part import Part
from docx.opc.pkgreader import PackageReader

from wordcompany.builder.read.documents import markup, web
from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.note_marks import takes_power
from wordcompany.builder.read.mail import message

# The namespace of a document's elements, and that of its links: as Word usually saves them, and in Strict Open XML.
_NAMESPACES = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": (
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "http://purl.oclc.org/ooxml/officeDocument/relationships",
}
_OFF = ("0", "false", "off")
# Noncharacters stand on both sides of the link to an embedded file, and before and after raised text.
_EMBEDDED, _UP, _DOWN = "\ufdd8\ufdd9\ufdda"
_RAISED_NUMBER = re.compile(rf"{_UP}[\d,–-]+{_DOWN}")


@cache
def _rules(namespace: str) -> markup.Rules:
    return markup.Rules(
        {
            "text()": markup.DROP,  # such as the instructions of fields, and deleted text
            "w:t/text()": '<xsl:value-of select="."/>',
            "w:p": markup.PARAGRAPH,
            "w:br|w:cr": markup.LINE,
            "w:tab|w:ptab|w:br[@w:type='page' or @w:type='column']": markup.SPACED,
            "w:noBreakHyphen": "-",
            "w:altChunk": f'{_EMBEDDED}<xsl:value-of select="@r:id"/>{_EMBEDDED}',
            "w:r[w:rPr/w:vertAlign/@w:val='superscript']": f"{_UP}<xsl:apply-templates/>{_DOWN}",
            "w:pPr|w:rPr|w:del|w:moveFrom|w:rt|mc:Fallback": markup.DROP,
            "w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]]": markup.DROP,
            "w:p[starts-with(w:pPr/w:pStyle/@w:val, 'TOC') or w:pPr/w:pStyle/@w:val='SourceCode']": markup.DROP,
        },
        w=namespace,
        r=_NAMESPACES[namespace],
        mc="http://schemas.openxmlformats.org/markup-compatibility/2006",
    )


def read_prose(document: Document) -> str:
    inflated = sum(part.file_size for part in document.package().infolist())
    bodies = _linked(_open(document.data), "/officeDocument")
    if not bodies:
        raise document.fault("it has no body")
    hidden = {name for styles in _linked(bodies[0], "/styles") for name in _hidden_styles(styles)}
    parts = [bodies[0], *_linked(bodies[0], "/footnotes", "/endnotes")]
    document = document._replace(room=document.room - inflated)  # what is left for the files embedded in it
    return "\n\n".join(filter(None, (_part_prose(part, hidden, document) for part in parts)))


def _linked(source: Any, *kinds: str) -> list[Any]:
    return [link.target_part for link in source.rels.values() if link.reltype.endswith(kinds) and not link.is_external]


def _open(data: bytes) -> OpcPackage:
    """Open the parts as bytes. The library's own loader knows no Strict file, and takes an embedded DOCX for XML."""
    package = OpcPackage()
    parts = PackageReader.from_file(BytesIO(data))  # type: ignore[no-untyped-call]
    Unmarshaller.unmarshal(parts, package, _plain_part)  # type: ignore[no-untyped-call]
    return package


def _plain_part(name: Any, content_type: str, _link_type: str, blob: bytes, package: Any) -> Part:
    return Part(name, content_type, blob, package)


def _part_prose(part: Any, hidden_styles: set[str | None], document: Document) -> str:
    root = markup.parse_xml(part.blob)
    if (namespace := root.nsmap.get(root.prefix)) not in _NAMESPACES:
        raise document.fault("it holds another kind of Office file")
    if hidden_styles:
        _empty_hidden_runs(root, hidden_styles)
    unread = dict(part.rels)

    def embedded(link_id: re.Match[str]) -> str:
        link = unread.pop(link_id[1], None)
        return f"\n\n{_embedded_prose(link.target_part, document)}\n\n" if link and not link.is_external else ""

    return re.sub(f"{_EMBEDDED}(.*?){_EMBEDDED}", embedded, _without_note_marks(_rules(namespace).prose(root)))


def _without_note_marks(text: str) -> str:
    """Leave out the numbers of notes that were typed as raised text, as citation managers do."""
    text = text.replace(_DOWN + _UP, "")

    def if_power(number: re.Match[str]) -> str:
        return number[0] if takes_power(text[max(number.start() - 3, 0) : number.start()]) else ""

    return _RAISED_NUMBER.sub(if_power, text).replace(_UP, "").replace(_DOWN, "")


def _embedded_prose(part: Any, document: Document) -> str:
    """Read a file that stands for a part of the body, as programs that export or merge documents write them."""
    embedded = document._replace(data=part.blob)
    if "html" in part.content_type:
        return web.read_prose(embedded)
    if part.content_type in ("message/rfc822", "multipart/related"):
        return message.read_prose(embedded._replace(name=f"{document.name}.mht"))  # a saved page, not a letter
    if part.content_type == "text/plain":
        return embedded.text()
    if part.blob.startswith(b"PK"):
        return read_prose(embedded)
    document.note("Embedded text left out, until Word saves the file again", part.content_type)
    return ""


def _attribute(element: Any, name: str) -> str | None:
    """Return an attribute that has its element's namespace. The element may be missing."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def _hidden_styles(part: Any) -> set[str | None]:
    """Return the styles that hide their text, or inherit that."""
    root = markup.parse_xml(part.blob)
    styles = {_attribute(style, "styleId"): style for style in root.iterfind("{*}style")}
    heirs: dict[str | None, list[str | None]] = {}
    hidden = []
    for name, style in styles.items():
        if (vanish := style.find("{*}rPr/{*}vanish")) is None:
            heirs.setdefault(_attribute(style.find("{*}basedOn"), "val") or "", []).append(name)
        elif _attribute(vanish, "val") not in _OFF:
            hidden.append(name)
    for name in hidden:  # the list grows by each style's heirs
        hidden += heirs.pop(name, [])
    return set(hidden)


def _empty_hidden_runs(root: Any, hidden_styles: set[str | None]) -> None:
    for paragraph in list(root.iter("{*}p")):
        is_hidden = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") in hidden_styles
        for run in list(paragraph.iter("{*}r")):
            # In Word, a hidden style inside a hidden paragraph shows its text again, and a run's own setting wins.
            toggles = _attribute(run.find("{*}rPr/{*}rStyle"), "val") in hidden_styles
            if is_hidden != toggles and run.find("{*}rPr/{*}vanish") is None:
                run.clear()
