"""Raw text tagged, lemmatised and parsed by spaCy."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
lazy import spacy

from wordcompany.builder.read.annotation import TokenList
from wordcompany.builder.read.blocks import BETWEEN_WORDS, joined, last_end
from wordcompany.builder.read.dependency_labels import relation_of
from wordcompany.builder.read.tagged.spacy_trees import universal_tree
from wordcompany.builder.read.tagged.tag_sets import refined
from wordcompany.errors import InputError, SettingsError
from wordcompany.settings import CountSettings
from wordcompany.text.tokeniser import FILE, LINE, PARAGRAPH, SENTENCE, Tokens

_CHUNK_BYTES = 100_000  # a judgement, not tuned
_NAME_ENTITY_TYPES = {"PERSON", "PER", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART"}


def short_texts(texts: Iterable[bytes]) -> Iterator[bytes]:
    return joined(_short(texts), _CHUNK_BYTES)


def _short(texts: Iterable[bytes]) -> Iterator[bytes]:
    """Cut long texts between words, because the parser's memory grows with the length of a text."""
    for text in texts:
        start = 0
        while len(text) - start > _CHUNK_BYTES:
            if not (cut := last_end(text[start : start + _CHUNK_BYTES], (b"\0", *BETWEEN_WORDS))):
                raise InputError(f"--annotate: text with no space runs past the limit of {_CHUNK_BYTES:,} bytes")
            yield text[start : start + cut]
            start += cut
        yield text[start:]


@cache
def load_pipeline(name: str, without: tuple[str, ...]) -> Any:
    try:
        load = spacy.load  # the first use imports spaCy
    except ImportError:
        raise SettingsError("--annotate needs spaCy: pip install 'wordcompany[spacy]'") from None
    try:
        return load(name, exclude=without)
    except OSError, ImportError:
        raise SettingsError(f"--annotate: spaCy cannot load {name}; run: python -m spacy download {name}") from None


def tag_of(token: Any) -> str:
    return refined(token.pos_, token.tag_, str(token.morph))


def annotate(text: bytes, settings: CountSettings) -> Tokens:
    pipeline = load_pipeline(settings.spacy_model or "", without=("ner",) if settings.names == "words" else ())
    # Where windows run over line breaks, sentences do too.
    breaks = r"\n\s*\n" if settings.boundary in ("paragraph", "file") else r"\n\s*"
    pieces = re.split(rf"((?:\0|{breaks})[\s\0]*)", text.decode())
    token_list, heads, relations, unspaced = TokenList(), [], [], []
    tagged = False

    def end(boundary: int) -> None:
        token_list.ids.append(boundary)
        heads.append(0)
        relations.append(0)
        unspaced.append(False)

    with threadpool_limits(1):
        documents = pipeline.pipe((" ".join(piece.split()) for piece in pieces[::2]), batch_size=64)
        for document, gap in zip(documents, [*pieces[1::2], ""], strict=True):
            for token, head, label in zip(document, *universal_tree(document), strict=True):
                if token.i and token.is_sent_start:
                    end(SENTENCE)
                tagged |= bool(token.pos_)
                is_in_name = token.ent_type_ in _NAME_ENTITY_TYPES and token.pos_ in ("NOUN", "ADJ")
                tag = "PROPN" if is_in_name else tag_of(token)
                token_list.add(token.text, token.lemma_, tag)
                heads.append(head - token.i)
                relations.append(relation_of(label))
                unspaced.append(not token.whitespace_)
            for _ in range(gap.count("\0")):
                end(FILE)
            if gap and "\0" not in gap:
                end(PARAGRAPH if gap.count("\n") > 1 else LINE)
    if not tagged:  # a pipeline such as blank:zh only finds the words
        tokens = token_list.untagged()
    elif any(heads):
        tokens = token_list.tokens(np.array(heads, np.int32), np.array(relations, np.uint8))
    else:
        tokens = token_list.tokens()
    return tokens._replace(unspaced=np.array(unspaced, np.bool_))
