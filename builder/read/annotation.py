"""What all annotated formats share: how types are spelled."""

from collections.abc import Sequence

import numpy as np

from wordcompany.builder.read.tagged.tag_sets import read_tag
from wordcompany.numeric.kernel import Array
from wordcompany.text.string_table import pack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, Tokens
from wordcompany.text.word_classes import WordClass

UNKNOWN_TAG = WordClass.NONE
FIRST_CLASS_MARK = ord("a")  # in a tagged type, a class is one letter


def tagged_type(form: str, lemma: str, tag: str) -> str:
    """Spell a type as its form, lemma and word class, between tabs. An empty lemma is left to the lemmatiser."""
    word_class, uninflected = read_tag(tag, form)
    if lemma in ("", "_", "<unknown>", "@card@", "@ord@"):
        lemma = form if uninflected else ""
    form, lemma = " ".join(form.split()) or "_", " ".join(lemma.split())
    return f"{form}\t{lemma}\t{chr(FIRST_CLASS_MARK + word_class)}"


def as_tokens(
    ids: Array, types: Sequence[str], heads: Array | None = None, relations: Array | None = None, tagged: bool = True
) -> Tokens:
    """Make Tokens of a stream of ids and `types`, which spells the ids from FIRST_TOKEN on."""
    return Tokens(ids.astype(np.int32), pack_strings([""] * FIRST_TOKEN + list(types)), heads, relations, tagged)


class TokenList:
    """Collects tokens one at a time, and gives one id to each distinct form, lemma and tag."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self._numbers: dict[tuple[str, str, str], int] = {}

    def add(self, form: str, lemma: str, tag: str) -> None:
        self.ids.append(self._numbers.setdefault((form, lemma, tag), FIRST_TOKEN + len(self._numbers)))

    def tokens(self, heads: Array | None = None, relations: Array | None = None) -> Tokens:
        return as_tokens(np.array(self.ids), [tagged_type(*token) for token in self._numbers], heads, relations)

    def untagged(self) -> Tokens:
        return as_tokens(np.array(self.ids), [form for form, _, _ in self._numbers], tagged=False)
