"""Sentences to learn from: those of tagged files, and raw text with spaCy's guesses."""

import heapq
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits
lazy from simplemma import in_target_language
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from wordcompany.builder.read.annotation import FIRST_CLASS_MARK
from wordcompany.builder.read.blocks import read_blocks
from wordcompany.builder.read.chunks import read_chunks
from wordcompany.builder.read.inputs.files import Source, within_reach
from wordcompany.builder.read.passages import read_passages
from wordcompany.builder.read.tagged.spacy_annotation import load_pipeline, tag_of
from wordcompany.builder.read.tagged.tag_sets import read_tag, refined
from wordcompany.builder.runtime.job import Job
from wordcompany.settings import CountSettings
from wordcompany.text.string_table import unpack_strings
from wordcompany.text.tokeniser import FIRST_TOKEN, Tokens
from wordcompany.text.word_classes import WordClass

_CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_LINE = re.compile(r"[^\s\0][^\n\0]{0,2000}(?![^\s\0])")  # a longer one is cut between words
_LEAST_KNOWN_WORDS = 0.75  # a line is prose if the dictionary has this share of its words; a judgement, not tuned


class Word(NamedTuple):
    form: str
    word_class: WordClass
    """A word whose class is NONE teaches the tagger nothing."""
    written: str
    """The word's text and the space after it. A contraction's text all goes to its first word: de gets du."""


type Sentence = list[Word]


def read_tagged(sources: Sequence[Source], settings: CountSettings, job: Job) -> Iterator[Sentence]:
    """CoNLL-U keeps the spacing and the contractions of its text, which the readers of corpora drop."""
    for source in within_reach(sources):
        if source.format == "conllu":
            yield from read_treebank(source, settings)
        else:
            for chunk in read_chunks([source], settings, job):
                yield from _sentences(chunk())


def read_treebank(source: Source, settings: CountSettings) -> Iterator[Sentence]:
    names = _CONLLU
    for block in read_blocks(source, settings, [b"\n\n"], "sentence"):
        rows: list[dict[str, str]] = []
        for number, line in enumerate([*block.text.decode().split("\n"), ""]):
            line = line.lstrip("\ufeff")
            if line.startswith("# global.columns ="):
                names = line.partition("=")[2].split()
            elif not line.strip() and rows:
                yield list(_words(rows))
                rows = []
            elif line.strip() and not line.startswith("#"):
                if len(cells := line.split("\t")) < len(names):
                    raise block.fault(number, f"a CoNLL-U token needs {len(names)} columns between tabs")
                rows.append(dict.fromkeys(_CONLLU, "_") | dict(zip(names, cells, strict=False)))


def _words(rows: Sequence[dict[str, str]]) -> Iterator[Word]:
    contraction, last_of_contraction = "", ""
    for row in rows:
        written = row["FORM"] + " " * ("SpaceAfter=No" not in row["MISC"])
        if "-" in row["ID"]:
            contraction, last_of_contraction = written, row["ID"].partition("-")[2]
        elif "." not in row["ID"]:
            if last_of_contraction:
                written, contraction = contraction, ""
            if row["ID"] == last_of_contraction:
                last_of_contraction = ""
            word_class, _ = read_tag(refined(row["UPOS"], row["XPOS"], row["FEATS"]), row["FORM"])
            yield Word(row["FORM"], word_class, written)


def _sentences(tokens: Tokens) -> Iterator[Sentence]:
    if not tokens.tagged:
        return
    cells = (each.split("\t") for each in unpack_strings(tokens.types)[FIRST_TOKEN:])
    words = [Word(form, WordClass(ord(mark) - FIRST_CLASS_MARK), f"{form} ") for form, _, mark in cells]
    for is_token, run in groupby(tokens.ids.tolist(), lambda number: number >= FIRST_TOKEN):
        if is_token:
            yield [words[number - FIRST_TOKEN] for number in run]


def text_of(sentence: Sentence) -> str:
    return "".join(word.written for word in sentence)


def even_sample[Item](
    items: Iterable[Item], spell: Callable[[Item], str], words: int, is_fit: Callable[[str], bool] = bool
) -> list[Item]:
    """Choose distinct items with about `words` words in all. The lowest checksums win, wherever they stand."""
    kept: dict[int, Item] = {}
    highest_first: list[tuple[int, int]] = []
    total = 0
    for item in items:
        text = spell(item)
        rank = -zlib.crc32(text.encode())
        if rank in kept or (total >= words and rank < highest_first[0][0]) or not is_fit(text):
            continue
        kept[rank], length = item, len(text.split())
        heapq.heappush(highest_first, (rank, length))
        total += length
        while total - highest_first[0][1] >= words:
            rank, length = heapq.heappop(highest_first)
            del kept[rank]
            total -= length
    return list(kept.values())


def sample_lines(sources: Sequence[Source], words: int, settings: CountSettings, job: Job) -> list[str]:
    """Return an even sample of the lines that are prose, and not code or another language."""
    texts = (passage.text.decode() for passage in read_passages(sources, settings, job))
    lines = (" ".join(line.split()) for text in texts for line in _LINE.findall(text))
    return even_sample(lines, str, words, partial(_is_prose, settings.language))


def _is_prose(language: str, line: str) -> bool:
    return language not in SUPPORTED_LANGUAGES or in_target_language(line, language) >= _LEAST_KNOWN_WORDS


def guess(lines: Sequence[str], model: str, job: Job) -> list[Sentence]:
    pipeline = load_pipeline(model, without=("ner", "parser", "lemmatizer"))
    with threadpool_limits(1):
        documents = job.progress("Tagging with spaCy", pipeline.pipe(lines, batch_size=64), lines)
        return [list(map(_guessed_word, document)) for document in documents]


def _guessed_word(token: Any) -> Word:
    word_class, _ = read_tag(tag_of(token), token.text)
    return Word(token.text, word_class, token.text_with_ws)
