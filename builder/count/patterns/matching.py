"""Finds the matches of each pattern in each part of the corpus, for words and for terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordcompany.builder.count.patterns import kernels, reliability, slots
from wordcompany.builder.count.patterns import roles as trait
from wordcompany.builder.count.patterns.notation import BROADER, NAME, NARROWER_LIST, Patterns
from wordcompany.builder.count.patterns.roles import find_roles, number_types, spelt
from wordcompany.builder.read.corpus import Corpus, Part
from wordcompany.builder.words.lexicon import Lexicon
from wordcompany.builder.words.repeats import hash_spans, sentence_spans, sentences_holding
from wordcompany.builder.words.spelling import Spelling
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.spans import places_within
from wordcompany.storage.members.patterns import COORDINATION, IS_A, SUPPORT_STEPS
from wordcompany.text import noun_phrases as role
from wordcompany.text.tokeniser import FILE, SENTENCE

_LEAST_RELIABLE = 0.02  # a match that is right less often than this is no evidence; a judgement, not tuned


class Readings(NamedTuple):
    """The is-a matches of a part, before they are weighed. Each array has one entry a match."""

    places: Array
    """The place of X's head among the tokens of the part."""
    y_places: Array
    x_rows: Array
    y_rows: Array
    rules: Array
    x_cues: Array
    y_cues: Array
    sentences: Array


class Matches(NamedTuple):
    """The matches of one part. The first seven arrays have an entry for each is-a match that counts as evidence."""

    places: Array
    """The place of X's head among the tokens of the part."""
    y_places: Array
    x_rows: Array
    y_rows: Array
    patterns: Array
    weights: Array
    """How often such a match is right, in SUPPORT_STEPS."""
    sentences: Array
    """The place of each match's sentence in `sentence_hashes`."""
    sentence_hashes: Array
    coordinations: Array
    """Rows of (row, other row, pattern, place, other place)."""


@dataclass(frozen=True)
class Matcher:
    """Matches the patterns in one part at a time. It holds only plain arrays, so it can travel to a cluster."""

    roles: Array
    literals: Array
    rows: Array
    broader_rows: Array
    """The row that each type gives as the head of Y."""
    trie: Array
    rules: Array
    reliabilities: Array
    """How often a plain match of each is-a pattern is right."""
    head_first: bool

    @classmethod
    def of(cls, corpus: Corpus, spelling: Spelling, lexicon: Lexicon, patterns: Patterns) -> Matcher:
        """Prepare to match some patterns in a corpus."""
        numbers, trie, rules = _compile(patterns)
        roles, literals = find_roles(corpus, spelling, patterns), number_types(spelling, numbers)
        reliabilities = np.array([pattern.reliability for pattern in patterns.of(IS_A)])
        rows = lexicon.by_type(lexicon.rows)
        broader_rows = np.where(roles & trait.EMPTY, -1, rows)
        for plural, singular in patterns.plurals.items():
            singular_rows = rows[spelt(spelling, [singular]) & (roles & role.NOUN > 0)]
            if (row := singular_rows.max(initial=-1)) >= 0:
                broader_rows[spelt(spelling, [plural])] = row
        return cls(roles, literals, rows, broader_rows, trie, rules, reliabilities, patterns.head_first)

    def __call__(self, task: tuple[Part, int]) -> Matches:
        """Return the weighed matches of a part, given with the boundary before it."""
        found, sentence_hashes, coordinations = self.read(*task)
        numbers = self.rules[found.rules, kernels.NUMBER]
        x_is_left = self.rules[found.rules, kernels.LEFT_IS_BROADER] == 0
        chances = reliability.weigh(self.reliabilities[numbers], found.x_cues, found.y_cues, x_is_left)
        weights = np.rint(chances * SUPPORT_STEPS).clip(1, SUPPORT_STEPS - 1).astype(np.uint8)
        columns = (
            found.places,
            found.y_places,
            found.x_rows,
            found.y_rows,
            numbers.astype(np.uint8),
            weights,
            found.sentences,
        )
        kept = np.flatnonzero(chances >= _LEAST_RELIABLE)
        return Matches._make([*(column[kept] for column in columns), sentence_hashes, coordinations])

    def read(self, part: Part, opening: int) -> tuple[Readings, Array, Array]:
        """Return a part's is-a matches, the hashes of their sentences, and its coordinations."""
        roles = np.full(len(part.ids) + 2, self.roles[min(opening, SENTENCE)], np.int64)
        self.roles.take(part.ids, out=roles[:-2], mode="clip")
        patterns = kernels.CompiledPatterns(self.literals, self.trie, self.rules, self.head_first)
        matches, joined = kernels.match(part.ids, roles, patterns)
        hashes, sentences = self._hash_sentences(part, matches[:, kernels.START])
        x, y = matches[:, kernels.X : kernels.Y], matches[:, kernels.Y :]
        terms = part.terms[np.argsort(part.terms[:, 2], kind="stable")]
        x_heads, y_heads = part.ids[x[:, slots.HEAD]], part.ids[y[:, slots.HEAD]]
        x_matches, x_rows, x_cues = _fillers(self.rows[x_heads], terms, x, matches)
        y_matches, y_rows, y_cues = _fillers(self.broader_rows[y_heads], terms, y, matches)
        xs, ys = places_within(y_matches.searchsorted(x_matches), y_matches.searchsorted(x_matches, "right"))
        # "Port wine is a sweet wine" does not make wine a sweet wine.
        is_circular = (self.rows[x_heads] == self.rows[y_heads])[x_matches[xs]] & (x_cues[xs] & slots.TERM == 0)
        kept = (x_rows[xs] != y_rows[ys]) & ~is_circular
        xs, ys = xs[kept], ys[kept]
        pair_matches = x_matches[xs]
        rules = matches[pair_matches, kernels.RULE]
        places = x[pair_matches, slots.HEAD], y[pair_matches, slots.HEAD]
        found = Readings(*places, x_rows[xs], y_rows[ys], rules, x_cues[xs], y_cues[ys], sentences[pair_matches])
        return found, hashes, self._coordinations(part, joined)

    def _hash_sentences(self, part: Part, places: Array) -> tuple[Array, Array]:
        """Return a hash of each sentence that holds any of some places, and which hash belongs to each place."""
        spans = sentence_spans(part.ids)
        holders, numbers = np.unique(sentences_holding(spans, places), return_inverse=True)
        as_written = np.arange(len(self.roles), dtype=np.int32)
        return hash_spans(part.ids, as_written, spans[holders]), numbers.astype(np.int32)

    def _coordinations(self, part: Part, joined: Array) -> Array:
        """Return the rows of the two words beside each conjunction, and again those of the longest terms there."""
        lefts, rights, patterns = joined.T
        words = np.column_stack([self.rows[part.ids[lefts]], self.rows[part.ids[rights]], patterns, lefts, rights])
        starts, ends, _, rows = part.terms.T
        longest_last = np.argsort(ends - starts, kind="stable")
        wholes = words.copy()
        for side, (edges, places) in enumerate(((ends - 1, lefts), (starts, rights))):
            by_place = np.full(len(part.ids), -1, np.int32)
            by_place[edges[longest_last]] = rows[longest_last]
            wholes[:, side] = np.where(by_place[places] >= 0, by_place[places], words[:, side])
        both = np.concatenate([words, wholes[(wholes != words).any(axis=1)]])
        return np.asarray(both[(both[:, 0] >= 0) & (both[:, 1] >= 0) & (both[:, 0] != both[:, 1])])


def parts_in_turn(corpus: Corpus) -> Iterator[tuple[Part, int]]:
    """Yield each part with the boundary before it, so that no weight depends on where the corpus was cut."""
    opening = FILE
    for stored in corpus.parts:
        part = stored.load()
        yield part, opening
        opening = int(part.ids[-1])


def _fillers(head_rows: Array, terms: Array, slot: Array, matches: Array) -> tuple[Array, Array, Array]:
    """Return the match, row and cues of each phrase's head, and of each term that holds it, in order of match."""
    first, head, end, cues = slot.T
    term_starts, term_ends, term_heads, term_rows = terms.T
    term_heads = term_heads.copy()
    holder, term = places_within(term_heads.searchsorted(first), term_heads.searchsorted(end))
    holds_head = (term_starts[term] <= head[holder]) & (head[holder] < term_ends[term])
    is_clear = (term_ends[term] <= matches[holder, kernels.START]) | (term_starts[term] >= matches[holder, kernels.END])
    holder, term = holder[holds_head & is_clear], term[holds_head & is_clear]

    match_numbers = np.append(np.arange(len(slot)), holder)
    rows = np.append(head_rows, term_rows[term])
    starts, ends = np.append(head, term_starts[term]), np.append(head + 1, term_ends[term])
    cues = np.append(cues, cues[holder] | slots.TERM)
    takes_in_preposition = ends > end[match_numbers]  # as "law of gravity" does
    cues[takes_in_preposition] &= ~(slots.BEFORE_OF | slots.BEFORE_PREPOSITION)
    is_part = (starts > first[match_numbers]) | (ends < end[match_numbers])
    cues |= is_part * np.where(cues & slots.NAME, slots.PART_OF_NAME, slots.PART)
    order = np.argsort(match_numbers, kind="stable")
    order = order[rows[order] >= 0]
    return match_numbers[order], rows[order], cues[order]


def _compile(patterns: Patterns) -> tuple[dict[str, int], Array, Array]:
    """Return the number of each word that the patterns name, a trie of their middles, and the rules at its states."""
    numbers: dict[str, int] = {}
    edges: dict[tuple[int, int], int] = {}
    first_rules: dict[int, int] = {}
    rules: list[list[int]] = []
    # Rules are chained in reverse, so those with an opener, and then earlier ones, are tried first.
    for pattern in sorted(patterns.patterns, key=lambda pattern: not pattern.openers)[::-1]:
        kind = [pattern.table is COORDINATION, patterns.of(pattern.table).index(pattern)]
        sides = pattern.left, pattern.right
        shape = [pattern.left == BROADER, NARROWER_LIST in sides, NAME in sides]
        for middle in pattern.middles:
            state = 0
            for word in middle:
                state = edges.setdefault((state, numbers.setdefault(word, len(numbers) + 1)), len(edges) + 1)
            for opener in pattern.openers or [""]:
                literal = numbers.setdefault(opener, len(numbers) + 1) if opener else 0
                rules.append([*kind, literal, *shape, first_rules.get(state, -1)])
                first_rules[state] = len(rules) - 1
    trie = np.zeros((len(edges) + 1, len(numbers) + 1), np.int32)
    trie[:, 0] = [first_rules.get(state, -1) for state in range(len(trie))]
    for edge, state in edges.items():
        trie[edge] = state
    return numbers, trie, np.array(rules, np.int32)
