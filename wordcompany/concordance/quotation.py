"""Turns places in the kept text into lines, with their sources."""

import json
from functools import lru_cache
from typing import Any

import numpy as np

from wordcompany.concordance.hits import Page
from wordcompany.concordance.stored_text import StoredText
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import expand_spans
from wordcompany.storage.fields import field_names
from wordcompany.storage.members import text as stored
from wordcompany.storage.model_file import ModelFile
from wordcompany.text.tokeniser import FIRST_TOKEN

LONGEST_SIDE = 80
"""A line has at most this many tokens on each side. It is a judgement of what a reader needs, not tuned."""
_OUTWARD = np.stack([-1 - np.arange(LONGEST_SIDE + 1), np.arange(LONGEST_SIDE + 1)])[:, None, :]
# These bound time and memory. They are judgements, not tuned.
_LINES_AT_ONCE = 100
_LONGEST_PIECE = 2_000  # in bytes: no word is as long, but embedded data may be
_REMEMBERED_LABELS = 4_096


class Quoter:
    def __init__(self, text: StoredText) -> None:
        self._text = text
        self._sources = _Sources(text.file) if stored.DOCUMENT_ENDS in text.file else None
        self._spellings = text.file.array(stored.SPELLINGS)
        self._offsets = text.file.offsets(stored.SPELLING_OFFSETS, text.piece_count, len(self._spellings))

    def lines(self, page: Page, length: int | Array) -> list[dict[str, Any]]:
        """Return the fields of each line of a page, whose keywords have `length` tokens, all alike or each its own."""
        lines = []
        for first in range(0, len(page.starts), _LINES_AT_ONCE):
            if first:
                checkpoint()
            some = slice(first, first + _LINES_AT_ONCE)
            lines += self._some_lines(page.part(some), length if isinstance(length, int) else length[some])
        return lines

    def _some_lines(self, page: Page, length: int | Array) -> list[dict[str, Any]]:
        starts, partner_starts, partner_lengths = page
        marks = [starts, starts + length]
        if partner_starts is not None:
            marks += [partner_starts, partner_starts + (1 if partner_lengths is None else partner_lengths)]
        spelled, cuts = self._spell_around(np.minimum(marks, self._text.length))
        sources = self._sources.at(starts) if self._sources else [None] * len(starts)
        lines = []
        for (first, start, end, *partner, last), source in zip(cuts, sources, strict=True):
            left, spaced = spelled[first:start].decode(errors="replace"), spelled[start:end].decode(errors="replace")
            keyword = spaced.rstrip()
            right = (spaced[len(keyword) :] + spelled[end:last].decode(errors="replace")).rstrip()
            line = {"left": left, "keyword": keyword, "right": right, "source": source}
            if partner and not start <= partner[0] < end:
                before = len(spelled[first : partner[0]].decode(errors="replace"))
                side, at = ("left", before) if partner[0] < start else ("right", before - len(left) - len(keyword))
                word = spelled[partner[0] : partner[1]].decode(errors="replace").rstrip()
                line["partner"] = {"text": word, "side": side, "start": at, "end": at + len(word)}
            lines.append(line)
        return lines

    def _spell_around(self, marks: Array) -> tuple[bytes, list[list[int]]]:
        """Spell out the sentences around each column of places.

        Also return, for each column, the bytes at which its text starts, its marks lie, and its text ends.
        """
        edges = np.sort(marks, axis=0)[:: len(marks) - 1]
        stops = self._text.codes.take(edges[:, :, None] + _OUTWARD, mode="clip") < FIRST_TOKEN
        stops[:, :, -1] = True
        before, after = stops.argmax(axis=2)
        firsts, lasts = np.maximum(edges[0] - before, 0), np.minimum(edges[1] + after, self._text.length)
        lengths = lasts - firsts
        pieces = self._text.pieces(expand_spans(firsts, lengths))
        starts = self._offsets[pieces].astype(np.int64)
        sizes = np.minimum(self._offsets[pieces + 1].astype(np.int64) - starts, _LONGEST_PIECE)
        bytes_before = np.zeros(len(sizes) + 1, np.int64)
        sizes.cumsum(out=bytes_before[1:])
        tokens_before = np.concatenate([firsts[None], marks, lasts[None]]) + (lengths.cumsum() - lasts)
        return self._spellings[expand_spans(starts, sizes)].tobytes(), bytes_before[tokens_before].T.tolist()


class _Sources:
    def __init__(self, file: ModelFile) -> None:
        self._file, self._ends = file, file.array(stored.DOCUMENT_ENDS)
        by_document = (stored.DOCUMENT_FILES, stored.DOCUMENT_RECORDS, stored.DOCUMENT_FIELDS)
        self._columns = [file.array(member, self._ends.shape) for member in by_document]
        self._labels = file.array(stored.LABELS)
        self._label_ends = np.flatnonzero(self._labels == ord("\n"))
        self._names = field_names(file)
        self._label = lru_cache(_REMEMBERED_LABELS)(self._read_label)
        self._sentence_ids = _SentenceIds(file) if stored.SENTENCE_ENDS in file else None
        if not len(self._ends):
            file.refuse("its text has no documents")

    def at(self, places: Array) -> list[dict[str, Any]]:
        documents = self._ends.searchsorted(places, "right")
        files, records, fields = (column.take(documents, mode="clip").tolist() for column in self._columns)
        sources: list[dict[str, Any]] = [
            {
                "file": self._label(file, str),
                "record": record or None,
                "fields": self._label(values, list) if values else {},
            }
            for file, record, values in zip(files, records, fields, strict=True)
        ]
        for source, name in zip(sources, self._sentence_ids.at(places) if self._sentence_ids else (), strict=False):
            if name:
                source["fields"] = source["fields"] | {stored.SENTENCE_FIELD: name}
        return sources

    def _read_label(self, number: int, kind: type) -> str | dict[str, str]:
        try:
            label = json.loads(self._labels[self._label_ends[number - 1] : self._label_ends[number]].tobytes())
        except ValueError, IndexError, RecursionError:
            label = None
        if not isinstance(label, kind):
            self._file.refuse(f"{stored.LABELS.name} cannot be read")
        if isinstance(label, list):
            return {name: str(value) for name, value in zip(self._names, label, strict=False) if value}
        return str(label)


class _SentenceIds:
    def __init__(self, file: ModelFile) -> None:
        self._ends, self._ids = file.array(stored.SENTENCE_ENDS), file.array(stored.SENTENCE_IDS)
        self._starts = np.append(0, np.flatnonzero(self._ids == ord("\n")) + 1)
        if not 0 < len(self._ends) == len(self._starts) - 1:
            file.refuse(f"{stored.SENTENCE_IDS.name} does not fit its sentences")

    def at(self, places: Array) -> list[str]:
        sentences = self._ends.searchsorted(places, "right").clip(max=len(self._ends) - 1)
        spans = zip(self._starts[sentences].tolist(), self._starts[sentences + 1].tolist(), strict=True)
        return [self._ids[start : end - 1].tobytes().decode(errors="replace") for start, end in spans]
