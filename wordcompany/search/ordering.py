"""Chooses the hits of one page: from all or from a sample, in the order of the text, of their contexts or of a key."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from wordcompany import limits
from wordcompany.errors import InvalidQueryError
from wordcompany.interruption import checkpoint
from wordcompany.numeric.kernel import Array
from wordcompany.search.finder import NOTHING_FOUND, Finder, Found
from wordcompany.text.tokeniser import FIRST_TOKEN

_SORTED_TOKENS = 10  # lines that agree for this long stay in the order of the text; a judgement, not tuned
_FEW_HITS = 100_000  # fewer are sorted sooner than they are tallied; a judgement, not tuned


def page_in_text_order(batches: Iterable[Found], page: slice) -> tuple[int, Found]:
    """Return the number of hits and those of the page, which are the only ones to be kept."""
    total, kept = 0, []
    for batch in batches:
        if page.start < total + len(batch.starts) and total < page.stop:
            kept.append(batch.part(slice(max(page.start - total, 0), page.stop - total)))
        total += len(batch.starts)
    return total, Found.joined(kept)


def all_hits(batches: Iterable[Found]) -> Found:
    total, kept = 0, []
    for batch in batches:
        kept.append(batch)
        total += len(batch.starts)
        if total > limits.MAX_SORTED_HITS:
            raise InvalidQueryError(
                f"sort: there are more hits than the limit of {limits.MAX_SORTED_HITS:,}: take a sample, or use where"
            )
    return Found.joined(kept)


def draw(batches: Iterable[Found], size: int, seed: int) -> tuple[int, Found]:
    """Return the number of hits, and a sample of them. With the same seed, a larger sample holds a smaller one."""
    random, total = np.random.default_rng(seed), 0
    kept, lots, held = [NOTHING_FOUND], [np.empty(0)], 0
    for batch in batches:
        kept.append(batch)
        lots.append(random.random(len(batch.starts)))
        total, held = total + len(batch.starts), held + len(batch.starts)
        if held > 2 * size:
            kept, lots, held = *_with_lowest_lots(kept, lots, size), size
    return total, _with_lowest_lots(kept, lots, size)[0][0]


def _with_lowest_lots(batches: list[Found], lots: list[Array], size: int) -> tuple[list[Found], list[Array]]:
    joined = np.concatenate(lots)
    chosen = np.sort(joined.argpartition(size)[:size]) if size < len(joined) else slice(None)
    return [Found.joined(batches).part(chosen)], [joined[chosen]]


def page_by_context(finder: Finder, hits: Found, side: str, page: slice) -> Found:
    """Sort by the tokens from the left, keyword or right outward. Each is read only for the hits near the page."""
    ranks, skipped = np.zeros(len(hits.starts), np.int64), 0
    has_ended = np.zeros(len(ranks), np.bool_)
    if page.start >= len(ranks):
        return NOTHING_FOUND
    for distance in range(_SORTED_TOKENS):
        checkpoint()
        if side == "left":
            places = hits.starts - 1 - distance
        else:
            places = hits.starts + distance + (hits.lengths if side == "right" else 0)
        pieces = finder.text.pieces(places.clip(0, finder.text.length - 1))
        has_ended |= (pieces < FIRST_TOKEN) | (places < 0) | (places >= finder.text.length)
        keys = _alphabetical_ranks(finder, np.where(has_ended, 0, pieces))
        ranks = ranks * (keys.max() + 1) + keys
        ends = [page.start - skipped, min(page.stop - skipped, len(ranks)) - 1]
        lowest, highest = np.partition(ranks, ends)[ends]
        skipped += int(np.count_nonzero(ranks < lowest))
        is_near = (lowest <= ranks) & (ranks <= highest)
        hits, has_ended = hits.part(is_near), has_ended[is_near]
        ranks = np.unique(ranks[is_near], return_inverse=True)[1]
    return hits.part(ranks.argsort(kind="stable")[page.start - skipped : page.stop - skipped])


def _alphabetical_ranks(finder: Finder, pieces: Array) -> Array:
    """Number pieces by their spellings, ignoring case, and with é next to e."""
    distinct = np.flatnonzero(np.bincount(pieces)) if len(pieces) > _FEW_HITS else np.unique(pieces)
    spellings = [unicodedata.normalize("NFD", each) for each in finder.tokens.spellings.of(distinct)]
    checkpoint()
    rank_of = {spelling: rank for rank, spelling in enumerate(sorted(set(spellings)))}
    ranks = np.empty(finder.text.piece_count, np.int32)
    ranks[distinct] = [rank_of[each] for each in spellings]
    return ranks[pieces]
