"""Markdown, by way of the HTML that pyromark makes of it."""

import re
lazy import tomllib

import pyromark
lazy import yaml

from wordcompany.builder.read.documents.document import Document
from wordcompany.builder.read.documents.loose_html import with_stray_marks_as_text
from wordcompany.builder.read.documents.web import html_prose

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_GFM
)
# Only at the start, and only if it opens with a key or a table: elsewhere "---" is a rule.
_FRONT_MATTER = re.compile(
    r"""\A\s*+(---|\+\+\+)[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+"""
    r"""(?:[ \t]*(?:["']?[\w.:-]+(?: [\w-]+){0,2}["']?[ \t]*(?::\s|=)|[\[{])(?s:.*?))^(?:\1|\.\.\.)[ \t]*$""",
    re.MULTILINE,
)
# What site generators add. The indented body of MkDocs' "!!! note" would otherwise be taken for code.
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?|===) .*\n((?:[ \t]*\n|(?: {4}|\t).*\n?)*)", re.MULTILINE)
_INDENT = re.compile(r"^(?: {4}|\t)", re.MULTILINE)
_TEMPLATE_TAG = re.compile(r"\{(?:%.{0,300}?%|\{.{0,300}?\})\}")
_DIRECTIVE_LINE = re.compile(r"""\n(?::::.*|\[TOC\]|import .* from ["'].*|export (?:const|default) .*)(?=\n|$)""")


def read_prose(document: Document) -> str:
    text = document.utf8().decode()
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if document.kept:
            _keep_fields(front_matter[0].strip()[3:-3], front_matter[1] == "+++", document)
    if any(mark in text for mark in ("!!! ", "???", '=== "')):
        text = _ADMONITION.sub(lambda match: "\n" + _INDENT.sub("", match[1]), text)
    text = _DIRECTIVE_LINE.sub("\n", "\n" + text)[1:]
    return html_prose(with_stray_marks_as_text(pyromark.html(_TEMPLATE_TAG.sub("", text), options=_OPTIONS)))


def _keep_fields(front_matter: str, is_toml: bool, document: Document) -> None:
    try:
        record = tomllib.loads(front_matter) if is_toml else _yaml(front_matter)
    except ValueError, RecursionError, yaml.YAMLError:
        record = None
    if isinstance(record, dict):
        document.keep(record)
    else:
        document.note("Front matter that is not plain YAML or TOML gave no fields")


def _yaml(text: str) -> object:
    """Read every value as text, so that the language `no` stays a word. Aliases could multiply without bound."""
    if "*" in text and any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.BaseLoader)):
        return None
    return yaml.load(text, yaml.BaseLoader)
