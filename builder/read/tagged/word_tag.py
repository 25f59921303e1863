"""Text in which every token is written word_TAG, word/TAG or word|TAG, perhaps with a lemma after the tag."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from wordcompany.builder.read.annotation import as_tokens, tagged_type
from wordcompany.builder.read.blocks import BETWEEN_WORDS, Block, Chunk, read_blocks
from wordcompany.builder.read.inputs.files import Source
from wordcompany.builder.read.tagged.tag_sets import is_known_tag
from wordcompany.settings import CountSettings
from wordcompany.text.string_table import unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, Tokens, tokenise

_MARKS = "_/|"
_SAMPLE_BYTES = 20_000  # a judgement, not tuned
_MARKUP = re.compile(rb"(?<!\S)</?[A-Za-z][\w:-]*(?: +[\w:-]+=(?:\"[^\"\n]*\"|[^\s<>]+))* */?>(?!_)")


class _Notation(NamedTuple):
    mark: str
    has_lemmas: bool

    @classmethod
    def of(cls, sample: str) -> _Notation:
        mark, tokens = max(_MARKS, key=sample.count), sample.split()
        return max(cls(mark, False), cls(mark, True), key=lambda notation: notation.tagged_among(tokens))

    def parts(self, token: str) -> tuple[str, str, str]:
        """Split a token into its form, lemma and tag. The tag is empty if there is none."""
        form_and_tag, _, lemma = token.rpartition(self.mark) if self.has_lemmas else (token, "", "")
        form, has_mark, tag = form_and_tag.rpartition(self.mark)
        return (form, lemma, tag) if has_mark else (token, "", "")

    def tagged_among(self, tokens: list[str]) -> int:
        """Count the tokens that have a known tag. After a slash it may be in lower case, as in the Brown corpus."""
        tags = [tag for form, _, tag in map(self.parts, tokens) if form]
        return sum(is_known_tag(tag.upper() if self.mark == "/" else tag) for tag in tags)


def is_word_tag(sample: str) -> bool:
    tokens = sample.split()
    is_marked = len(tokens) > 1 and 2 * max(map(sample.count, _MARKS)) > len(tokens)
    return is_marked and 2 * _Notation.of(sample).tagged_among(tokens) > len(tokens)


def read_word_tag(source: Source, settings: CountSettings) -> Iterator[Chunk]:
    return (partial(_tokens, block) for block in read_blocks(source, settings, BETWEEN_WORDS, "token"))


def _tokens(block: Block) -> Tokens:
    text = _MARKUP.sub(b" ", block.text) if b"<" in block.text else block.text
    ids, types, *_ = tokenise(text, CountSettings(tokens="whitespace", keep_identifiers=True))
    spellings = unpack_strings(types)
    tagged = []
    notation = _Notation.of(text[:_SAMPLE_BYTES].decode(errors="ignore"))
    for spelling, count in list(zip(spellings, np.bincount(ids, minlength=len(spellings)), strict=True))[FIRST_TOKEN:]:
        form, lemma, tag = notation.parts(spelling)
        if not tag and spelling.endswith("."):  # the first part of a token with spaces: U. S._NNP
            tag = "X"
        elif count and not tag:
            first_use = re.search(rb"(?<!\S)%b(?!\S)" % re.escape(spelling.encode()), text)
            lines_in = text.count(b"\n", 0, first_use.start() if first_use else 0)
            raise block.fault(lines_in, f"{spelling[:40]!r} has no {notation.mark}TAG")
        tagged.append(tagged_type(form, lemma, tag))
    return as_tokens(ids, tagged)
