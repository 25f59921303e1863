"""Some documents as a corpus of their own, with the model's words, contexts and settings."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordcompany import limits
from wordcompany.concordance.company import pieces_within, summed_by_word
from wordcompany.concordance.stored_text import StoredText
from wordcompany.concordance.uses import Uses
from wordcompany.documents.collection import Documents
from wordcompany.documents.contexts import ContextCounter
from wordcompany.errors import InvalidQueryError, UnknownWordError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.divergence import chance_divergence, divergence_terms
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import runs
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.numeric.weightings import WEIGHTINGS, Baseline
from wordcompany.spaces.candidates import Candidates
from wordcompany.spaces.sparse import SparseSpace
from wordcompany.storage.members.text import MatchMembers, Standing
from wordcompany.storage.vocabulary import Vocabulary

# These bound time and memory. They are judgements, not tuned.
_PLACES_AT_ONCE = 1 << 21
_RANKED_TOKENS = 3_000_000


class Scores(NamedTuple):
    divergences: Array
    excesses: Array


class _ListedUses(Uses):
    def __init__(self, places: Array) -> None:
        self._places, self.count = places, len(places)

    def at(self, numbers: Array) -> Array:
        return self._places[numbers]

    def all(self) -> Array:
        return self._places


class _SelectedText(StoredText):
    """This is the whole text, with an index that lists only what lies in some documents."""

    def __init__(self, whole: StoredText, starts: Array, ends: Array) -> None:
        vars(self).update(vars(whole))
        self._edges = np.column_stack([starts, ends]).ravel()

    def uses(self, row: int) -> Uses:
        places = super().uses(row).all()
        return _ListedUses(places[self._holds(places)])

    def matches(self, kind: MatchMembers, row: int, other: int | None) -> tuple[Array, Array, Array]:
        places, other_places, others = super().matches(kind, row, other)
        held = self._holds(places)
        return places[held], other_places[held], others[held]

    def _holds(self, places: Array) -> Array:
        return np.asarray(self._edges.searchsorted(places, "right") % 2 == 1)


class Subcorpus:
    """Everything is counted when it is first asked for. No pair is pruned."""

    def __init__(self, text: StoredText, vocabulary: Vocabulary, documents: Documents, selected: Array) -> None:
        self._whole, self._vocabulary, self._settings = text, vocabulary, text.file.metadata.settings
        self._starts, self._ends = documents.starts[selected], documents.ends[selected]
        firsts, lasts = runs(selected).T
        self._documents, self._selected = documents, selected
        self.text: StoredText = _SelectedText(text, documents.starts[firsts], documents.ends[lasts - 1])
        self._searched: tuple[Array, SparseSpace] | None = None

    @cached_property
    def tokens(self) -> int:
        return int(self._documents.tokens[self._selected].sum())

    @cached_property
    def frequencies(self) -> Array:
        """The number of uses of each row."""
        frequencies = np.append(self._word_frequencies, 0)[self._whole.word_of_row]
        for row in np.flatnonzero(self._vocabulary.is_term).tolist():
            checkpoint()
            frequencies[row] = self.text.uses(row).count
        return frequencies

    @cached_property
    def context_totals(self) -> Array:
        return self._counter.totals(self._starts, self._ends)

    @cached_property
    def total(self) -> int:
        return max(int(self.context_totals.sum()), 1)

    def counts(self, rows: Array) -> SparseRows:
        """Return the counts of the contexts of some rows, in the order given."""
        checkpoint()
        return self._counter.around([self.text.uses(row).all() for row in rows.tolist()], self._lengths[rows])

    def counts_of(self, row: int) -> SparseRows:
        """Return the counts of one row, or raise UnknownWordError if it has none in these documents."""
        counts = self.counts(np.array([row]))
        if not len(counts.data):
            raise self.no_contexts(row)
        return counts

    def no_contexts(self, row: int) -> UnknownWordError:
        word = self._vocabulary.names[row]
        if self.text.uses(row).count:
            return UnknownWordError(f"{word!r} has no contexts in the selected documents", word, "no contexts")
        return UnknownWordError(f"{word!r} is not used in the selected documents", word, "never seen")

    def weights(self, counts: SparseRows, rows: Array) -> SparseRows:
        """Weigh the counts of some rows as the model's own were weighed."""
        totals = self.frequencies[rows] if self._settings.marginals == "tokens" else counts.sums().astype(np.int64)
        return counts._replace(data=WEIGHTINGS[self._settings.weighting](counts, totals, self._baseline))

    def scores(self, counts: SparseRows) -> Scores:
        """Return the KL divergence of each row of counts, and its excess over chance. An empty row has no meaning."""
        sizes = counts.sums().clip(1)
        shares = counts.data / sizes[counts.row_numbers()]
        terms = divergence_terms(shares, self.context_totals[counts.indices], self.total)
        divergences = counts._replace(data=terms).sums().clip(0)
        return Scores(divergences, divergences - self._chance_divergence(sizes))

    @cached_property
    def sorted_scores(self) -> Scores:
        """The scores of single words, each kind in order. In a long text, an even sample of the words stands in."""
        words = np.flatnonzero(np.append(self._word_frequencies, 0)[self._whole.word_of_row])
        step = math.ceil(self.tokens / _RANKED_TOKENS)
        blocks = self._blocks(words[step // 2 :: step])
        scores = [np.array(self.scores(counts))[:, np.diff(counts.indptr) > 0] for _, counts in blocks]
        return Scores(*np.sort(np.concatenate(scores, axis=1)))

    def space(self, rows: Array, candidates: Candidates) -> SparseSpace:
        """Return the sparse space of these documents, in which only `rows` have vectors. They must be in order."""
        sizes, blocks, cells = np.zeros(len(self._lengths) + 1, np.int64), [], 0
        for some_rows, counts in self._blocks(rows):
            if (cells := cells + len(counts.data)) > limits.MAX_RECOUNTED_PAIRS:
                raise InvalidQueryError(
                    f"this search would count more than the limit of {limits.MAX_RECOUNTED_PAIRS:,} pairs: "
                    "lower `among`, or select fewer documents"
                )
            sizes[some_rows + 1] = np.diff(counts.indptr)
            blocks.append((counts.indices.copy(), self.weights(counts, some_rows).data))
        indices, data = map(np.concatenate, zip(*blocks, strict=True))
        weights = SparseRows(sizes.cumsum(), indices, data, len(self.context_totals))
        return SparseSpace(weights, weights.norms(), candidates)

    def searched_space(self, rows: Array, candidates: Candidates) -> SparseSpace:
        """Return `space`, and keep it for the next search among the same rows."""
        searched = self._searched
        if searched is None or not np.array_equal(searched[0], rows):
            searched = self._searched = rows, self.space(rows, candidates)
        return searched[1]

    def _blocks(self, rows: Array) -> Iterator[tuple[Array, SparseRows]]:
        """Yield a few rows at a time with their counts, and at least once."""
        batches = np.cumsum(self._whole.use_counts[rows] * 2 * self._settings.window) // _PLACES_AT_ONCE
        for some_rows in np.split(rows, np.flatnonzero(np.diff(batches)) + 1):
            yield some_rows, self.counts(some_rows)

    @cached_property
    def _counter(self) -> ContextCounter:
        checkpoint()
        return ContextCounter(self._whole)

    @cached_property
    def _lengths(self) -> Array:
        return np.asarray(np.diff(self._vocabulary.term_words[0]).clip(1))

    @cached_property
    def _piece_frequencies(self) -> Array:
        return pieces_within(self._whole, self._starts, self._ends)

    @cached_property
    def _word_frequencies(self) -> Array:
        return summed_by_word(self._whole, self._piece_frequencies)

    @cached_property
    def _baseline(self) -> Baseline:
        settings, contexts, total = self._settings, self.context_totals, self.total
        if settings.marginals == "tokens":
            contexts = self._word_frequencies[self._counter.context_words]
            total = int(self._piece_frequencies[self._whole.standings == Standing.CONTENT_WORD].sum())
        return Baseline(contexts, total, settings.smoothing, settings.shift, settings.log_base)

    @cached_property
    def _chance_divergence(self) -> Callable[[Array], Array]:
        return chance_divergence(self.total, self.context_totals / self.total)
