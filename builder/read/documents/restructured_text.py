"""reStructuredText, by docutils. Sphinx's directives and roles, which docutils does not know, give their text."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles

from wordcompany.builder.read.documents.document import Document

_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(?!\S)")
_ROLE = re.compile(r":([\w:.+-]+):`")
_TARGET = re.compile(r"\s*<[^<>]*>$|^[~!.]+")
_OPTION = re.compile(r":[\w -]+:(\s|$)")
_WITHOUT_PROSE = re.compile(
    "code|code-block|sourcecode|literalinclude|include|raw|math|toctree|index|highlight|doctest|test(code|setup|"
    "cleanup|output)|productionlist|graphviz|autosummary|tabularcolumns|contents|meta|image|role|default-role|"
    "parsed-literal|csv-table|header|footer|ipython|plot"
)
_OPENING_WITH_PROSE = re.compile("note|warning|tip|hint|important|caution|attention|danger|error|seealso|impl-detail")
_NOT_PROSE = (
    nodes.FixedTextElement,  # code, mathematics, comments and raw markup
    nodes.Invisible,
    nodes.system_message,
    nodes.field_name,
    nodes.label,
    nodes.footnote_reference,
    nodes.citation_reference,
    nodes.substitution_reference,
)
_registries = threading.Lock()  # docutils keeps its directives and roles in globals


def read_prose(document: Document) -> str:
    text = document.utf8().decode()
    tree = utils.new_document(document.name, _settings())
    with _registries:
        known = dict(directives._directives), dict(roles._roles)  # type: ignore[attr-defined]
        try:
            for name in set(_DIRECTIVE.findall(text.lower())) - {"list-table", "replace", "unicode"}:
                directives.register_directive(name, _Body)
            for name in set(_ROLE.findall(text)) - {"math"}:
                roles.register_local_role(name, _role)
            rst.Parser().parse(text, tree)
        finally:
            directives._directives, roles._roles = known  # type: ignore[attr-defined]
    if tree.children and isinstance(tree[0], nodes.field_list):  # the page's metadata
        del tree[0]
    return "\n\n".join(filter(None, _paragraphs(tree)))


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = 1_000_000
    return settings


class _Body(rst.Directive):
    """Reads any directive as the prose below its arguments and options."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, body = self.name.lower(), nodes.container()
        if _WITHOUT_PROSE.fullmatch(name):
            return []
        lines, start = list(self.content), 0
        if self.content_offset < self.lineno and not _OPENING_WITH_PROSE.fullmatch(name):
            start = lines.index("") if "" in lines else 1
        while start < len(lines) and _OPTION.match(lines[start]):
            start += 1
        self.state.nested_parse(self.content[start:], self.content_offset + start, body)
        return [body]


def _role(name: str, raw: str, text: str, *place: Any, **options: Any) -> tuple[list[Any], list[Any]]:
    """Read any role as its text. A cross-reference with no words of its own is only a link's target, and gives none."""
    is_bare_target = name in ("ref", "doc", "numref", "download") and "<" not in text
    return [nodes.Text("" if is_bare_target else _TARGET.sub("", text))], []


def _paragraphs(node: nodes.Element) -> Iterator[str]:
    for child in node.children:
        if isinstance(child, _NOT_PROSE) or not isinstance(child, nodes.Element):
            continue
        if isinstance(child, nodes.TextElement):
            yield " ".join(_words(child).split())
        else:
            yield from _paragraphs(child)


def _words(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    is_prose = isinstance(node, nodes.target) or not isinstance(node, (*_NOT_PROSE, nodes.math))
    return "".join(map(_words, node.children)) if is_prose else ""
