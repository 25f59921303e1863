"""From likely links to a forest: one parent each, and no cycles."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from wordcompany.relations.is_a.judge import Basis

# The surest link usually leads to the top of the list, so these move its log odds towards the nearest parent.
# They were tuned on three taxonomies of TExEval and on twelve branches of WordNet.
_CLOSENESS = 2.5
_HEAD_WORD = 1.0
_SEVERAL_WORDS = 1.25  # a term is a narrower parent than a word, and stands in fewer matches
_SUPPORT, _SLIGHT_SUPPORT = 0.15, 0.1
_CROWD = -1.0  # times the logarithm of how many other terms might stand below the parent
_PASSES_OVER = -2.0  # an eagle is a bird and a bird an animal, so "an eagle is an animal" says nothing new
_OUTWEIGHED, _FAR_STRONGER, _ONE_MATCH = -5.0, 12, 0.4  # silver is a metal 60 times, and an alloy 4 times
_LIKELY, _SURE = 0.5, 0.95
# Votes alone mostly find a word's field, which holds its siblings too. This number is a judgement.
_DOUBT_OF_VOTES = 2  # a link that rests on them needs this many times the odds of the threshold


class Option(NamedTuple):
    """A possible parent of a term. Terms are numbered."""

    parent: int
    score: float
    basis: Basis
    support: float = 0
    closeness: float = 0
    """What the likeness of the two adds to the link's log odds."""

    def is_firm(self, threshold: float) -> bool:
        """Say whether the link is good enough to be made, and not only suggested."""
        doubt = _DOUBT_OF_VOTES if self.basis == "similar words" else 1
        return bool(self.score * (1 - threshold) >= doubt * threshold * (1 - self.score))


def choose_parents(
    options: Sequence[Sequence[Option]], is_term: Sequence[bool], threshold: float
) -> list[Option | None]:
    """Return each term's best link, or None if it has none. It is a firm one wherever that is possible.

    The surest links are made first, and the weak ones after all firm ones. A term whose choice would close a cycle
    gets its next one, so the firm links make a forest, and still do with any of the weak ones.
    """
    likely = [{option.parent for option in term_options if option.score >= _LIKELY} for term_options in options]
    crowds = [0.0] * len(options)
    for term_options in options:
        for option in term_options:
            crowds[option.parent] += option.score

    def merit(option: Option, implied: set[int], most_support: float) -> float:
        score = min(max(option.score, 1e-9), _SURE)
        is_outweighed = option.basis != "head word" and most_support > _FAR_STRONGER * max(option.support, _ONE_MATCH)
        return (
            math.log(score / (1 - score))
            + _CLOSENESS * option.closeness
            + _HEAD_WORD * (option.basis == "head word" and option.score >= _LIKELY)
            + _SEVERAL_WORDS * is_term[option.parent]
            + _SUPPORT * math.log1p(option.support / _SLIGHT_SUPPORT)
            + _CROWD * math.log1p(crowds[option.parent] - option.score)
            + _PASSES_OVER * (option.parent in implied)
            + _OUTWEIGHED * is_outweighed
        )

    surest = [max((option.score for option in term_options), default=0) for term_options in options]
    chosen: list[Option | None] = [None] * len(options)
    tops = list(range(len(options)))  # some term above each, or itself if it is a root
    for is_firm, term in product((True, False), sorted(range(len(options)), key=lambda term: -surest[term])):
        if chosen[term] or not (eligible := [each for each in options[term] if each.is_firm(threshold) == is_firm]):
            continue
        implied = set[int]().union(*(likely[parent] for parent in likely[term]))
        most_support = max(option.support for option in options[term])
        for option in sorted(eligible, key=lambda option: (-merit(option, implied, most_support), option.parent)):
            if (top := _root(tops, option.parent)) != term:
                chosen[term], tops[term] = option, top
                break
    return chosen


def _root(tops: list[int], term: int) -> int:
    """Return the root of the tree that a term is in so far."""
    while tops[term] != term:
        tops[term] = tops[tops[term]]  # halves the path for next time
        term = tops[term]
    return term


def outline(parents: Sequence[int | None]) -> list[tuple[int, int]]:
    """Return each term and its depth, directly followed by the terms below it. Lone roots come last."""
    children: list[list[int]] = [[] for _ in parents]
    for term, parent in enumerate(parents):
        if parent is not None:
            children[parent].append(term)
    roots = sorted((term for term, parent in enumerate(parents) if parent is None), key=lambda term: not children[term])
    lines, waiting = [], [(root, 0) for root in reversed(roots)]
    while waiting:
        term, depth = waiting.pop()
        lines.append((term, depth))
        waiting += [(child, depth + 1) for child in reversed(children[term])]
    return lines
