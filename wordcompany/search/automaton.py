"""Compiles an expression to Glushkov's automaton, which has a state for each token that the expression names.

A set of states is an integer with one bit for each.
"""

from typing import NamedTuple

from wordcompany import limits
from wordcompany.errors import InvalidQueryError
from wordcompany.search.pattern import Condition, Either, Expression, InOrder, Repeated


class Fragment(NamedTuple):
    """A fragment says in which states a part of the expression starts and ends, and how many tokens it takes."""

    first: int
    last: int
    shortest: int
    longest: int


class Landmark(NamedTuple):
    """Every hit passes through one of these states, after a number of tokens that lies between two bounds."""

    states: int
    least_before: int
    most_before: int

    @property
    def is_fixed(self) -> bool:
        return self.least_before == self.most_before


_NOTHING = Fragment(0, 0, 0, 0)


class Automaton:
    def __init__(self, expression: Expression) -> None:
        self.conditions: list[Condition] = []
        """What a token must meet in each state."""
        self.followers: list[int] = []
        """The states that may follow each state."""
        self.landmarks: list[Landmark] = []
        self.whole = _NOTHING
        for part in _flattened(expression):
            fragment = self._add(part)
            if fragment.shortest:
                self.landmarks.append(Landmark(fragment.first, self.whole.shortest, self.whole.longest))
            self.whole = self._joined(self.whole, fragment)
        if not self.landmarks:
            raise InvalidQueryError("q: every part of this pattern is optional, so it would match no text at all")

    def _add(self, expression: Expression) -> Fragment:
        match expression:
            case InOrder(parts):
                whole = _NOTHING
                for part in parts:
                    whole = self._joined(whole, self._add(part))
                return whole
            case Either(parts):
                firsts, lasts, shortest, longest = zip(*map(self._add, parts), strict=True)
                return Fragment(sum(firsts), sum(lasts), min(shortest), max(longest))
            case Repeated(part, least, most):
                return self._repeated(part, least, most)
        if len(self.conditions) == limits.MAX_SEARCH_TOKENS:
            raise InvalidQueryError(
                f"q: this pattern has more than the limit of {limits.MAX_SEARCH_TOKENS} tokens, "
                "where a token with {2,5} counts as five: for a long gap, write []*"
            )
        state = 1 << len(self.conditions)
        self.conditions.append(expression)
        self.followers.append(0)
        return Fragment(state, state, 1, 1)

    def _repeated(self, part: Expression, least: int, most: int | None) -> Fragment:
        copies = [self._add(part) for _ in range(most or max(least, 1))]
        if most is None:
            self._link(copies[-1].last, copies[-1].first)
            copies[-1] = copies[-1]._replace(longest=limits.MAX_HIT_TOKENS)
        whole = _NOTHING
        for number, copy in reversed(list(enumerate(copies))):  # as in a(a(a)?)?, which keeps few states alive
            whole = self._joined(copy, whole)
            if number >= least:
                whole = whole._replace(shortest=0)
        return whole

    def _joined(self, left: Fragment, right: Fragment) -> Fragment:
        self._link(left.last, right.first)
        first = left.first if left.shortest else left.first | right.first
        last = right.last if right.shortest else left.last | right.last
        longest = min(left.longest + right.longest, limits.MAX_HIT_TOKENS)
        return Fragment(first, last, left.shortest + right.shortest, longest)

    def _link(self, states: int, followers: int) -> None:
        for state in members(states):
            self.followers[state] |= followers


def members(states: int) -> list[int]:
    return [state for state in range(states.bit_length()) if states >> state & 1]


def _flattened(expression: Expression) -> list[Expression]:
    if isinstance(expression, InOrder):
        return [each for part in expression.parts for each in _flattened(part)]
    return [expression]
