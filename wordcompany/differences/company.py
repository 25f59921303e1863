"""The company that a word keeps in each document, as a vector.

Its first part adds up the content words nearby, the nth from the word with a weight of 1 / n. Its second part stands
for the very next token on each side, whatever that is, and so tells "a check on" from "the check".
"""

from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, vector_kernel
from wordcompany.spaces.dense import DenseSpace, unit
from wordcompany.storage.members.text import Standing
from wordcompany.text.tokeniser import FIRST_TOKEN

# These were tuned on shifts that were planted in the State of the Union.
_REACH = 5  # content words on each side, within the sentence
_NEARBY_DIMENSIONS, _ADJACENT_DIMENSIONS = 64, 32
_ADJACENT_WEIGHT = 0.7  # beside 1 for the nearest content word
_TOTAL_WEIGHT = 2 * (1 + sum(1 / distance for distance in range(1, _REACH + 1)))
_USES_PREFETCHED_AHEAD = 4


class ByDocument(NamedTuple):
    """A word's mean company and its number of uses, in each of some documents."""

    means: Array
    uses: Array


class _Vectors(NamedTuple):
    """These tables have a line for each of the words that count, and a last one for all other tokens."""

    line_of_piece: Array
    nearby: Array
    before: Array
    after: Array


class Company:
    """Only the words of `rows` count. Without a dense space their vectors are random, so that no two are alike."""

    def __init__(self, text: StoredText, dense: DenseSpace | None, rows: Array, is_content: Array) -> None:
        self._stream, random, content = text.stream, np.random.default_rng(0), np.flatnonzero(is_content)
        if dense and len(content):
            vectors = _whitened(dense.vectors(rows[content]), text.use_counts[rows[content]])
        else:
            vectors = random.standard_normal((len(content), _NEARBY_DIMENSIONS))
        nearby = np.zeros((len(rows) + 1, vectors.shape[1]), np.float32)
        nearby[content] = unit(vectors)
        before, after = unit(random.standard_normal((2, len(rows) + 1, _ADJACENT_DIMENSIONS), np.float32))
        self._line_of_row = np.full(len(text.use_counts) + 1, len(rows), np.int32)
        self._line_of_row[rows] = np.arange(len(rows))
        line_of_piece = self._line_of_row[np.append(text.word_rows, -1)[text.stream.words]]
        line_of_piece[:FIRST_TOKEN] = len(rows)
        self._vectors = _Vectors(line_of_piece, nearby, _ADJACENT_WEIGHT * before, _ADJACENT_WEIGHT * after)

    def by_document(self, row: int, places: Array, documents: Array) -> ByDocument:
        """Return the company of some uses of a row, which are in the order of the text."""
        sums, uses = _add_up(self._stream, self._vectors, self._line_of_row[row], places, documents)
        return ByDocument(sums / (_TOTAL_WEIGHT * uses.astype(np.float32)[:, None]), uses)


def _whitened(vectors: Array, frequencies: Array) -> Array:
    """Return the first principal components of a text's words, each with the same variance."""
    shares = (frequencies / frequencies.sum()).astype(np.float32)
    centred = vectors - shares @ vectors
    variances, axes = np.linalg.eigh((centred.T * shares) @ centred)
    return np.asarray(centred @ (axes / np.sqrt(variances.clip(1e-6)))[:, -_NEARBY_DIMENSIONS:])


@vector_kernel
def _add_up(stream: Stream, vectors: _Vectors, own_line: int, places: Array, documents: Array) -> tuple[Array, Array]:
    """Return the summed company and the size of each run of uses in one document. A word is not its own company."""
    line_of_piece, nearby, before, after = vectors
    width = nearby.shape[1]
    sums, uses = np.zeros((len(places), width + before.shape[1]), np.float32), np.zeros(len(places), np.int64)
    run = -1
    for use, place in enumerate(places):
        prefetch(stream.codes, places[min(use + _USES_PREFETCHED_AHEAD, len(places) - 1)])
        run += use == 0 or documents[use] != documents[use - 1]
        uses[run] += 1
        left = line_of_piece[piece_at(stream, max(place - 1, 0))]
        right = line_of_piece[piece_at(stream, min(place + 1, len(stream.codes) - 1))]
        for column in range(before.shape[1]):
            sums[run, width + column] += before[left, column] + after[right, column]
        for step in (-1, 1):
            at, distance = place + step, 0
            while distance < _REACH and 0 <= at < len(stream.codes) and stream.codes[at] >= FIRST_TOKEN:
                piece = piece_at(stream, at)
                if stream.standings[piece] >= Standing.CONTENT_WORD.value:
                    distance += 1
                    line = line_of_piece[piece]
                    weight = np.float32((line != own_line) / distance)
                    for column in range(width):
                        sums[run, column] += weight * nearby[line, column]
                at += step
    return sums[: run + 1], uses[: run + 1]
