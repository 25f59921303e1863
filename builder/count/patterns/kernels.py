"""This is the hot loop of pattern matching: it finds a pattern's words, and then reads the slots on both sides."""

from typing import NamedTuple

import numpy as np

from wordcompany.builder.count.patterns import roles as trait
from wordcompany.builder.count.patterns import slots
from wordcompany.builder.count.patterns.slots import place_before, read_left, read_left_list, read_right
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.text import noun_phrases as role

# The columns of a rule. Rules that share their middle words form a chain.
IS_COORDINATION, NUMBER, OPENER, LEFT_IS_BROADER, IS_LIST, WANTS_NAME, NEXT_RULE = range(7)
# The columns of an is-a match: its rule, where its middle words stand, and then the columns of each slot.
RULE, START, END, X = range(4)
Y = X + slots.WIDTH
_MOST_BROADER = 4  # as in "a singer, actor and poet"; a judgement, not tuned
_LONGEST_CLAUSE = 30  # in tokens, each way; a judgement too
_MOST_AT_ONCE = slots.LONGEST_LIST * _MOST_BROADER
_ENDS_SLOT = trait.CONTENT | role.NOMINAL | trait.CLOSING | trait.QUOTE | role.COMMA

type _Middle = tuple[Integer, Integer, Integer]  # a rule, and the start and end of its words


class CompiledPatterns(NamedTuple):
    """The patterns, in the form that the kernels read."""

    literals: Array
    """For each type, the number of the pattern word that it spells, or 0."""
    trie: Array
    """The next state, by state and literal. Column 0 holds each state's first rule, or -1."""
    rules: Array
    head_first: bool


class _Workspace(NamedTuple):
    """The arrays that the kernels write: the two slots of the match in hand, and the results."""

    left: Array
    right: Array
    matches: Array
    coordinations: Array


def match(ids: Array, roles: Array, patterns: CompiledPatterns) -> tuple[Array, Array]:
    """Return the is-a matches, and the coordinations as (left place, right place, pattern). `roles` are by token."""
    coordinations, room = np.empty((len(ids), 3), np.int32), len(ids) // 8 + _MOST_AT_ONCE
    left, right = np.empty((2, slots.LONGEST_LIST, slots.WIDTH), np.int64)
    while True:
        matches = np.empty((room, Y + slots.WIDTH), np.int32)
        matched, coordinated = _match(ids, roles, patterns, _Workspace(left, right, matches, coordinations))
        if matched >= 0:
            return matches[:matched], coordinations[:coordinated]
        room *= 4


@kernel
def _match(ids: Array, roles: Array, patterns: CompiledPatterns, workspace: _Workspace) -> tuple[Integer, Integer]:
    """Write the matches and coordinations, and return how many there are of each, or -1 if they need more room."""
    literals, trie, rules, head_first = patterns
    left, _, matches, coordinations = workspace
    matched: Integer = np.int64(0)
    coordinated = covered = 0
    for start in range(1, len(ids)):
        is_named = roles[start] & role.NAME and roles[start - 1] & role.NOUN
        if not (literals[np.uint32(ids[start])] or is_named) or not roles[start - 1] & _ENDS_SLOT:
            continue
        rule, end, state = trie[0, 0] if is_named else -1, start, 0
        for at in range(start, len(ids) - 1):  # the longest middle wins
            literal = literals[np.uint32(ids[at])]
            state = trie[state, literal] if literal else 0
            if not state:
                break
            if trie[state, 0] >= 0:
                rule, end = trie[state, 0], at + 1
        while rule >= 0 and rules[rule, OPENER]:
            first = last = start - 2
            if not rules[rule, IS_COORDINATION] and read_left_list(roles, start - 1, head_first, left):
                first, last = place_before(roles, left[0, slots.FIRST]), left[0, slots.HEAD] - 1
            while last > max(first, 0) and literals[ids[last]] != rules[rule, OPENER]:
                last -= 1
            if last >= 0 and literals[ids[last]] == rules[rule, OPENER]:
                break
            rule = rules[rule, NEXT_RULE]
        if rule < 0:
            continue
        if rules[rule, IS_COORDINATION]:
            if roles[start - 1] & roles[end] & trait.CONTENT:
                coordinations[coordinated, 0], coordinations[coordinated, 1] = start - 1, end
                coordinations[coordinated, 2] = rules[rule, NUMBER]
                coordinated += 1
        elif roles[start] & trait.MAYBE_VERB and _is_the_verb(roles, start):
            continue
        elif start >= covered:  # "such as" is not matched again inside ", such as"
            if matched + _MOST_AT_ONCE > len(matches):
                return -1, 0
            earlier = matched
            matched = _add_matches(roles, patterns, (rule, start, end), workspace, matched)
            covered = end if matched > earlier else covered
    return matched, coordinated


@kernel
def _is_the_verb(roles: Array, at: Integer) -> bool:
    """Say whether a word is tagged as a verb, or its clause has no other, as in "farmers like gadgets"."""
    if roles[at] & role.VERB:
        return True
    before, after = at - 1, at + 1
    while not roles[before] & (role.BREAK | role.VERB_OR_AUXILIARY | role.PARTICIPLE) and at - before < _LONGEST_CLAUSE:
        before -= 1
    while not roles[after] & (role.BREAK | role.VERB_OR_AUXILIARY | role.PRONOUN) and after - at < _LONGEST_CLAUSE:
        after += 1
    return bool(roles[before] & role.BREAK) and bool(roles[after] & (role.BREAK | role.PRONOUN))


@kernel
def _add_matches(
    roles: Array, patterns: CompiledPatterns, middle: _Middle, workspace: _Workspace, matched: Integer
) -> Integer:
    """Write a match for each left phrase with each right one, and return the new number of matches."""
    rules, head_first = patterns.rules, patterns.head_first
    rule, start, end = middle
    left, right, matches, _ = workspace
    left_is_broader, is_list = rules[rule, LEFT_IS_BROADER] > 0, rules[rule, IS_LIST] > 0
    last = start if roles[start] & trait.CLOSING else start - 1  # "X )? is a Y" means what stands before the brackets
    if start == end:  # "the composer Haydn" hangs on nothing
        left_count = min(read_left_list(roles, last, head_first, left), 1)
    elif is_list and not left_is_broader:
        left_count = read_left_list(roles, last, head_first, left)
    else:
        left_count = read_left(roles, last, head_first, left_is_broader, left)
    if not left_count:
        return matched
    if left_is_broader:
        most = slots.LONGEST_LIST if is_list else 1
        right_count = read_right(roles, end, head_first, not left_is_broader, most, right)
        x_slot, x_count, y_slot, y_count = right, right_count, left, left_count
    else:
        most = _MOST_BROADER if roles[last + 1] & role.VERB_OR_AUXILIARY else 1
        right_count = read_right(roles, end, head_first, not left_is_broader, most, right)
        x_slot, x_count, y_slot, y_count = left, left_count, right, right_count
    x_slot[0, slots.CUES] |= slots.ALONE * (x_count == 1)
    # In "a type of head and neck cancer", both words modify the last. Of people, it is "a poet and film actor".
    shares_head = (
        not left_is_broader
        and y_count > 1
        and not x_slot[0, slots.CUES] & slots.NAME
        and y_slot[0, slots.FIRST] == y_slot[0, slots.HEAD] == y_slot[1, slots.FIRST] - 2
        and roles[y_slot[1, slots.HEAD] - 1] & role.NOMINAL > 0
    )
    for x in range(x_count):
        if rules[rule, WANTS_NAME] and not x_slot[x, slots.CUES] & slots.NAME:
            continue
        for y in range(1 if shares_head else 0, y_count):
            matches[matched, RULE], matches[matched, START], matches[matched, END] = rule, start, end
            for column in range(slots.WIDTH):
                matches[matched, X + column], matches[matched, Y + column] = x_slot[x, column], y_slot[y, column]
            matched += 1
    return matched
