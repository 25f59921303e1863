"""The company that a word keeps in each document, as a sum of the vectors of the content words around its uses."""

from typing import NamedTuple

import numpy as np

from wordcompany.concordance.stored_text import StoredText, Stream, piece_at
from wordcompany.numeric.instructions import prefetch
from wordcompany.numeric.kernel import Array, vector_kernel
from wordcompany.spaces.dense import DenseSpace, unit
from wordcompany.storage.members.text import Standing
from wordcompany.text.tokeniser import FIRST_TOKEN

# These are judgements, not tuned.
_REACH = 5  # content words on each side, within the sentence
_DIMENSIONS = 64
_HALF_WEIGHT_PROBABILITY = 1e-3  # rarer words weigh more, as in Arora, Liang and Ma (2017)
_USES_PREFETCHED_AHEAD = 4


class DocumentSums(NamedTuple):
    """A word's company in each of some documents."""

    vectors: Array
    weights: Array
    """The sum of the weights of the words that were added up."""
    uses: Array


class Company:
    """Adds up the words of some rows. Without a dense space their vectors are random, so no two words are alike."""

    def __init__(self, text: StoredText, dense: DenseSpace | None, rows: Array) -> None:
        self._text = text
        shares = text.use_counts[rows] / max(text.use_counts[rows].sum(), 1)
        weights = 1 / (1 + shares / _HALF_WEIGHT_PROBABILITY)
        if dense and len(rows):
            vectors = _principal_components(dense.vectors(rows), shares * weights)
        else:
            vectors = np.random.default_rng(0).standard_normal((len(rows), _DIMENSIONS))
        # The last column is the weight itself, and the last line stands for every other word.
        self._table = np.zeros((len(rows) + 1, vectors.shape[1] + 1), np.float32)
        self._table[:-1] = np.column_stack([unit(vectors), np.ones(len(rows))]) * weights[:, None]
        self._line_of_row = np.full(len(text.use_counts) + 1, len(rows), np.int32)
        self._line_of_row[rows] = np.arange(len(rows))
        self._line_of_piece = self._line_of_row[np.append(text.word_rows, -1)[text.stream.words]]

    def by_document(self, row: int, places: Array, documents: Array) -> DocumentSums:
        """Return the company of some uses of a row, in the order of the text. The word itself is no part of it."""
        own_line = self._line_of_row[row]
        sums, uses = _add_up(self._text.stream, self._line_of_piece, self._table, own_line, places, documents)
        has_company = sums[:, -1] > 0
        return DocumentSums(sums[has_company, :-1], sums[has_company, -1], uses[has_company])


def _principal_components(vectors: Array, weights: Array) -> Array:
    centred = vectors - np.average(vectors, axis=0, weights=weights).astype(np.float32)
    _, axes = np.linalg.eigh((centred.T * weights.astype(np.float32)) @ centred)
    return np.asarray(centred @ axes[:, -_DIMENSIONS:])


@vector_kernel
def _add_up(
    stream: Stream, line_of_piece: Array, table: Array, own_line: int, places: Array, documents: Array
) -> tuple[Array, Array]:
    """Return, for each run of uses in one document, the sum of the table's lines around them, and their number."""
    sums, uses = np.zeros((len(places), table.shape[1]), np.float32), np.zeros(len(places), np.int64)
    run = -1
    for use, place in enumerate(places):
        prefetch(stream.codes, places[min(use + _USES_PREFETCHED_AHEAD, len(places) - 1)])
        run += use == 0 or documents[use] != documents[use - 1]
        uses[run] += 1
        for step in (-1, 1):
            at, places_left = place + step, _REACH
            while places_left and 0 <= at < len(stream.codes) and stream.codes[at] >= FIRST_TOKEN:
                piece = piece_at(stream, at)
                line = line_of_piece[piece]
                if line != own_line and line != len(table) - 1:
                    for column in range(table.shape[1]):
                        sums[run, column] += table[line, column]
                places_left -= stream.standings[piece] >= Standing.CONTENT_WORD.value
                at += step
    return sums[: run + 1], uses[: run + 1]
