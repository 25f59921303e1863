"""The XML edition of the British National Corpus."""

from collections.abc import Iterator
from functools import partial
from xml.parsers import expat

import numpy as np

from wordcompany import limits
from wordcompany.builder.read.annotation import TokenList
from wordcompany.builder.read.blocks import Block, Chunk, read_blocks
from wordcompany.builder.read.inputs.files import Source
from wordcompany.settings import CountSettings
from wordcompany.text.tokeniser import FILE, LINE, PARAGRAPH, Tokens

_BOUNDARIES = {"s": LINE, "p": PARAGRAPH, "u": PARAGRAPH, "head": PARAGRAPH, "bncDoc": FILE}


def read_bnc(source: Source, settings: CountSettings) -> Iterator[Chunk]:
    document = _Document()
    try:
        for block in read_blocks(source, settings, [b">"], "element"):
            document.parser.Parse(block.text)
            yield document.take()
        document.parser.Parse(b"", True)
        yield document.take()
    except (expat.ExpatError, ValueError) as error:
        line = document.parser.CurrentLineNumber
        raise Block(b"", source.location, line).fault(0, f"this is not BNC XML: {error}") from None


def _tokens(token_list: TokenList, unspaced_places: list[int]) -> Tokens:
    unspaced = np.zeros(len(token_list.ids), np.bool_)
    unspaced[unspaced_places] = True
    return token_list.tokens()._replace(unspaced=unspaced)


class _Document:
    def __init__(self) -> None:
        self.token_list = TokenList()
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler, self.parser.EntityDeclHandler = self._text, self._entity
        self._depth = 0
        self._word: dict[str, str] | None = None
        self._form = ""
        self._unspaced: set[int] = set()

    def take(self) -> Chunk:
        """Return a chunk of the tokens that were parsed since the last call."""
        chunk = partial(_tokens, self.token_list, list(self._unspaced))
        self.token_list, self._unspaced = TokenList(), set()
        return chunk

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._depth and name not in ("bncDoc", "bnc"):
            raise ValueError(f"its root is <{name[:40]}>, not <bncDoc>")
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise ValueError(f"elements nest past the limit of {limits.MAX_NESTING}")
        if name in ("w", "c"):
            self._word, self._form = attributes, ""

    def _text(self, text: str) -> None:
        if self._word is not None:
            self._form = (self._form + text)[: 4 * limits.MAX_WORD_LENGTH]
        elif " " in text:
            self._unspaced.discard(len(self.token_list.ids) - 1)

    def _end(self, name: str) -> None:
        self._depth -= 1
        if self._word is not None and name in ("w", "c"):
            if not self._form[-1:].isspace():
                self._unspaced.add(len(self.token_list.ids))
            self.token_list.add(self._form, self._word.get("hw", ""), self._word.get("c5") or self._word.get("pos", ""))
            self._word = None
        elif name in _BOUNDARIES:
            self.token_list.ids.append(_BOUNDARIES[name])

    def _entity(self, *declaration: object) -> None:
        raise ValueError("it declares entities")
