"""Cuts a text down to some of its sentences."""

from dataclasses import replace

import numpy as np

from wordcompany.builder.count.concordance.text import Stretch, Text
from wordcompany.builder.runtime.job import Job
from wordcompany.concordance.quotation import LONGEST_SIDE
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.text.tokeniser import FILE, FIRST_TOKEN


def draw_sample(text: Text, frequencies: Array, size: int, seed: int, job: Job) -> Text:
    """Keep the sentences of the is-a matches, and of `size` uses of each row at equal steps from a random start."""
    row_of_type = text.row_of_type
    credits = np.random.default_rng(seed).integers(frequencies)

    def with_draws(stretch: Stretch) -> Stretch:
        return stretch._replace(drawn=_draw_uses(stretch.ids, stretch.terms, row_of_type, frequencies, size, credits))

    def cut(stretch: Stretch) -> Stretch:
        return keep_sentences(stretch, np.append(stretch.drawn[:, 1], stretch.is_a[:, 2:]))

    kept = job.map(cut, (with_draws(stored.load()) for stored in text.stretches))
    return replace(text, stretches=[job.scratch.put(each) for each in job.progress("Sampling", kept, text.stretches)])


def keep_sentences(stretch: Stretch, places: Array) -> Stretch:
    """Keep what can be quoted around some places. A FILE token marks each cut, so that no window crosses one."""
    is_quoted, is_kept = _mark_quoted(stretch.ids, np.unique(places))
    moved = np.append(0, np.cumsum(is_kept, dtype=np.int32))
    ids = np.where(is_quoted, stretch.ids, FILE)[is_kept]
    gaps = np.where(is_quoted, stretch.gaps, 0)[is_kept]
    heads, relations = stretch.heads, stretch.relations
    if heads is not None and relations is not None:
        targets = np.arange(len(heads)) + heads
        heads = np.where(is_quoted & is_quoted[targets], moved[targets] - moved[:-1], 0)[is_kept].astype(np.int32)
        relations = relations[is_kept]

    terms = stretch.terms[is_quoted[stretch.terms[:, 0]] & is_quoted[stretch.terms[:, 1] - 1]]
    terms[:, :3] = moved[terms[:, :3]]
    drawn = np.column_stack([stretch.drawn[:, 0], moved[stretch.drawn[:, 1]]])

    def quoted(matches: Array) -> Array:
        matches = matches[is_quoted[matches[:, 2:]].all(axis=1)]
        matches[:, 2:] = moved[matches[:, 2:]]
        return matches

    is_a, coordinations = quoted(stretch.is_a), quoted(stretch.coordinations)
    document_ends, sentence_ends = moved[stretch.document_ends], moved[stretch.sentence_ends]
    return Stretch(ids, gaps, heads, relations, terms, document_ends, is_a, coordinations, drawn, sentence_ends)


@kernel
def _draw_uses(ids: Array, terms: Array, row_of_type: Array, frequencies: Array, size: int, credits: Array) -> Array:
    """Return the row and place of each drawn use.

    Each use earns its row `size` credits, and is drawn if that brings them up to the row's frequency.
    """
    drawn, found = np.empty((len(ids) + len(terms), 2), np.int64), 0
    for use in range(len(drawn)):
        is_term = use >= len(ids)
        row = terms[use - len(ids), 3] if is_term else row_of_type[ids[use]]
        if row >= 0:
            credits[row] += min(size, frequencies[row])
            if credits[row] >= frequencies[row]:
                credits[row] -= frequencies[row]
                drawn[found, 0], drawn[found, 1] = row, terms[use - len(ids), 0] if is_term else use
                found += 1
    return drawn[:found].copy()


@kernel
def _mark_quoted(ids: Array, places: Array) -> tuple[Array, Array]:
    """Mark the tokens that are quoted, and those that are kept.

    The quoted ones lie around the places, with the boundaries after them. The first token of each cut is kept too.
    """
    is_quoted = np.zeros(len(ids), np.bool_)
    for place in places:
        for step in (-1, 1):
            at = place
            while 0 <= at < len(ids) and ids[at] >= FIRST_TOKEN and abs(at - place) <= LONGEST_SIDE:
                is_quoted[at] = True
                at += step
    is_kept, follows_quoted = is_quoted.copy(), True  # the stretch before may end in a kept sentence
    for at in range(len(ids)):
        is_kept[at] |= follows_quoted
        if ids[at] < FIRST_TOKEN:
            is_quoted[at] = follows_quoted
        follows_quoted = is_quoted[at]
    return is_quoted, is_kept
