"""These kernels read the noun phrases on either side of a pattern's words. text/noun_phrases.py has the roles.

They see only the role of each token. The last role is a boundary, which also stands before the first, as index -1.
A phrase is its first word, its head (-1 if there is none) and its end. Determiners are no part of it.
"""

import numpy as np

from wordcompany.builder.count.patterns import roles as trait
from wordcompany.numeric.kernel import Array, Integer, kernel
from wordcompany.text import noun_phrases as role

# Cues: what is seen of a phrase's place in its sentence, as bits. reliability.py says what each is worth.
OPENS = 1 << 0  # it opens its sentence
OPENS_TEXT = 1 << 1  # it opens its paragraph, as a definition does
HANGS = 1 << 2  # it follows a preposition
FAR = 1 << 3  # it is not next to the pattern's words, since the nearest phrase hangs on it
RIVALLED = 1 << 4  # it is FAR, and the nearest phrase would do as well
SINGULAR, NAME, CAPITALISED, DETERMINED, QUOTED = (1 << n for n in range(5, 10))
GUESSED = 1 << 10  # no word of it is tagged as a noun
BEFORE_OF, BEFORE_PREPOSITION, BEFORE_VERB = (1 << n for n in range(11, 14))
ALONE = 1 << 14  # it is the only item of its list
LATER = 1 << 15  # it was not the first item of its list to be read
UNCLOSED = 1 << 16  # its list has commas and no "and"
TERM = 1 << 17  # the row is that of a term, not of the head alone
PART, PART_OF_NAME = 1 << 18, 1 << 19  # the row stands for less than the whole phrase

# A slot is an array with one row for each phrase, and these columns.
WIDTH = 4
FIRST, HEAD, END, CUES = range(WIDTH)
# These bounds are judgements, not tuned. The first counts phrases, and the others count tokens.
LONGEST_LIST = 16
_LONGEST_PHRASE = 8
_LONGEST_ASIDE = 60
_FARTHEST_GOVERNOR = 16
_BEFORE_HEAD = role.MODIFIER | role.ADVERB
_LEADING = role.DETERMINER | trait.FILLER | trait.QUOTE

type Phrase = tuple[Integer, Integer, Integer]


@kernel
def _phrase_after(roles: Array, at: Integer, head_first: bool, plural_ends: bool) -> Phrase:
    """Return the phrase that starts at a token, or after the determiners that start there."""
    while roles[at] & _LEADING:
        at += 1
    first, head = at, -1
    while at - first < _LONGEST_PHRASE:
        current = roles[at]
        if current & role.NOMINAL:
            if head_first and head >= 0 and not current & roles[at - 1] & roles[head] & role.NAME:
                break
            head = at
            if plural_ends and current & trait.PLURAL and not head_first:  # the next word is a verb, whatever its tag
                return first, head, at + 1
        elif head < 0:
            joins_modifiers = current & role.CONJUNCTION and at > first and roles[at + 1] & _BEFORE_HEAD
            if not current & (_BEFORE_HEAD | trait.FILLER | trait.QUOTE) and not joins_modifiers:
                break
        elif current & role.POSSESSIVE:
            head = -1
        elif not current & (role.ADJECTIVE | role.NUMBER) or not (head_first or roles[at + 1] & role.NOMINAL):
            break
        at += 1
    return first, head, at


@kernel
def _phrase_before(roles: Array, at: Integer, head_first: bool) -> Phrase:
    """Return the phrase that ends at a token, or just before the brackets that end there."""
    if roles[at] & trait.CLOSING:
        depth, opening = 1, at
        while depth and at - opening < _LONGEST_ASIDE and not roles[opening] & trait.SENTENCE_END:
            opening -= 1
            depth += (roles[opening] & trait.CLOSING > 0) - (roles[opening] & trait.OPENING > 0)
        at = at if depth else opening - 1
    while roles[at] & trait.QUOTE:
        at -= 1
    end = at + 1
    while head_first and roles[at] & role.MODIFIER and end - at < _LONGEST_PHRASE:
        at -= 1
    if not roles[at] & role.NOMINAL:
        at = end - 1
        if not roles[at] & role.MODIFIER:
            return at, -1, end
    head = at
    while roles[at - 1] & (role.NOMINAL | role.MODIFIER) and end - at < _LONGEST_PHRASE:
        is_verb = roles[at - 1] & role.PARTICIPLE and not roles[at - 2] & _LEADING
        if is_verb or roles[at - 1] & trait.PLURAL:
            break
        at -= 1
    return at, head, end


@kernel
def place_before(roles: Array, first: Integer) -> Integer:
    """Return the place of the token before a phrase and its determiners."""
    at = first - 1
    while roles[at] & (_LEADING | role.ADVERB):
        at -= 1
    return at


@kernel
def _add_phrase(roles: Array, slot: Array, count: Integer, phrase: Phrase) -> Integer:
    """Add a phrase to a slot, with the cues that its surroundings give, and return the new number of phrases."""
    first, head, end = phrase
    previous, head_role, following = roles[place_before(roles, first)], roles[head], roles[end]
    cues = OPENS * (previous & role.BREAK > 0) | HANGS * (previous & role.PREPOSITION > 0)
    cues |= SINGULAR * (head_role & (trait.PLURAL | role.NAME) == 0) | NAME * (head_role & role.NAME > 0)
    cues |= DETERMINED * (roles[first - 1] & role.DETERMINER > 0) | GUESSED * (head_role & role.NOMINAL == 0)
    cues |= BEFORE_OF if following & role.OF else BEFORE_PREPOSITION * (following & role.PREPOSITION > 0)
    cues |= BEFORE_VERB * (following & role.VERB_OR_AUXILIARY > 0) | LATER * (count > 0)
    cues |= OPENS_TEXT * (previous & trait.PARAGRAPH_END > 0) | QUOTED * (roles[first - 1] & trait.QUOTE > 0)
    cues |= CAPITALISED * (head_role & trait.CAPITALISED > 0 and not roles[head - 1] & role.BREAK)
    slot[count, FIRST], slot[count, HEAD], slot[count, END], slot[count, CUES] = first, head, end, cues
    return count + 1


@kernel
def read_right(roles: Array, at: Integer, head_first: bool, is_broader: bool, most: Integer, slot: Array) -> Integer:
    """Fill a slot with up to `most` listed phrases that start at a token, and return their number."""
    count, is_closed = np.int64(0), False
    while count < most:
        first, head, end = _phrase_after(roles, at, head_first, not is_broader)
        if roles[head] & trait.KIND and roles[end] & role.OF:  # "a small species of bird"
            first, head, end = _phrase_after(roles, end + 1, head_first, not is_broader)
        if head < 0:  # the tagger may have erred: "such as insulin", "is a mammal"
            is_cued = not is_broader or roles[first - 1] & (role.DETERMINER | role.OF) > 0
            if not is_cued or not roles[first] & trait.CONTENT or not roles[first] & role.MODIFIER:
                break
            head, end = first, first + 1
            if is_broader and roles[end] & (trait.CONTENT | role.CONJUNCTION):
                break
        count = _add_phrase(roles, slot, count, (first, head, end))
        at = end
        while roles[at] & trait.QUOTE:
            at += 1
        if roles[at] & trait.OPENING:
            while not roles[at] & (trait.CLOSING | role.BREAK) and at - end < _LONGEST_ASIDE:
                at += 1
            at += roles[at] & trait.CLOSING > 0
        if is_closed or not roles[at] & role.CONJUNCTION:
            break
        while roles[at] & role.CONJUNCTION:
            at += 1
        is_closed = not roles[at - 1] & role.COMMA  # "and" announces the last item
    for later in range(1, 0 if is_closed else count):
        slot[later, CUES] |= UNCLOSED
    return count


@kernel
def read_left_list(roles: Array, at: Integer, head_first: bool, slot: Array) -> Integer:
    """Fill a slot with the listed phrases that end at a token, and return their number."""
    count = np.int64(0)
    while count < LONGEST_LIST:
        first, head, end = _phrase_before(roles, at, head_first)
        at = place_before(roles, first) if head >= 0 else -1
        sets_scene = count and roles[at] & role.PREPOSITION and roles[at - 1] & role.BREAK  # "In France, ..."
        if head < 0 or sets_scene:
            break
        count = _add_phrase(roles, slot, count, (first, head, end))
        if not roles[at] & role.CONJUNCTION:
            break
        while roles[at] & role.CONJUNCTION:
            at -= 1
    return count


@kernel
def read_left(roles: Array, at: Integer, head_first: bool, is_broader: bool, slot: Array) -> Integer:
    """Fill a slot with the phrase that ends at a token, or with the one that it hangs on, or with both.

    A verb wants its subject: "the capital of France is a city". Examples want a plural: "illnesses of the
    skin, such as acne". They never pass over a verb if the nearest noun would do.
    """
    wants_subject = roles[at + 1] & role.VERB_OR_AUXILIARY > 0 or not is_broader
    after_aside = bool(roles[at] & role.COMMA)
    nearest = _phrase_before(roles, at - after_aside, head_first)
    is_noun = roles[nearest[1]] & role.NOMINAL > 0
    has_near = nearest[1] >= 0 and not after_aside
    before_nearest = place_before(roles, nearest[0]) if nearest[1] >= 0 else at
    is_sound = has_near and (is_noun or not is_broader) and not roles[before_nearest] & role.PREPOSITION
    is_plural, is_set_off = roles[nearest[1]] & trait.PLURAL > 0, roles[at + 1] & (role.COMMA | trait.OPENING) > 0
    is_mass_noun = roles[nearest[1]] & role.NOUN > 0 and before_nearest == nearest[0] - 1
    count, is_rival = np.int64(0), not wants_subject and (is_plural or (is_mass_noun and not is_set_off))
    is_sound |= has_near and is_rival and is_plural and not is_set_off  # "the arrival of mammals such as rats"
    if not is_sound and (nearest[1] >= 0 or is_broader or after_aside):
        stops = role.BREAK | (role.VERB_OR_AUXILIARY if wants_subject or is_rival else 0)
        distant = _governor(roles, before_nearest if is_noun else at, head_first, wants_subject, after_aside, stops)
        is_measure = is_noun and roles[distant[1]] & trait.KIND > 0  # "kinds of animal such as"
        if distant[1] >= 0 and not is_measure:
            count = _add_phrase(roles, slot, count, distant)
            slot[0, CUES] |= FAR | RIVALLED * is_rival
    return _add_phrase(roles, slot, count, nearest) if has_near and (is_rival or not count) else count


@kernel
def _governor(
    roles: Array, at: Integer, head_first: bool, wants_subject: bool, after_aside: bool, stops: Integer
) -> Phrase:
    """Return the nearest subject, or else the nearest plural, at or before a token and after any of `stops`."""
    farthest = at - _FARTHEST_GOVERNOR
    while at > farthest and not roles[at] & stops:
        after_aside |= bool(roles[at] & role.COMMA)
        if not roles[at] & (role.NOMINAL | trait.CLOSING):
            at -= 1
            continue
        first, head, end = _phrase_before(roles, at, head_first)
        at = place_before(roles, first) if head >= 0 else at - 1
        is_subject = roles[at] & role.BREAK if after_aside else not roles[at] & (role.PREPOSITION | role.CONJUNCTION)
        if head >= 0 and (is_subject if wants_subject else roles[head] & trait.PLURAL):
            return first, head, end
    return at, -1, at
