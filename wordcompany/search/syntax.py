"""Parses what a user asks for: plain words, or CQL, the query language of the Corpus Workbench and Sketch Engine."""

import re
from collections.abc import Callable, Iterator

from wordcompany import limits
from wordcompany.search.pattern import (
    ANY_TOKEN,
    AllOf,
    AnyOf,
    Attribute,
    Condition,
    Either,
    Expression,
    InOrder,
    Matches,
    Not,
    Repeated,
    Typed,
    bad_pattern,
)
from wordcompany.search.regexes import escape

type Splitter = Callable[[str], list[str]]
"""A splitter cuts some text without spaces into tokens, as the corpus has them."""

_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SIGN_OF_CQL = re.compile(r'[\[\]]|"\s*[{|)%]|"[*+?]|[(|]\s*"|\w\s*!?=\s*"')
_PLAIN_PART = re.compile(r'"(?P<exact>[^"]*)(?P<closed>"?)|[^\s"]+(?: \((?:noun|verb)\))?')
_WILDCARD = re.compile(r"\*|\?(?=[\w*?])")  # a question mark that ends a word is punctuation
_ATTRIBUTES: dict[str, Attribute] = {"word": "word", "lemma": "lemma", "tag": "tag"}
_REPETITIONS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def parse(pattern: str, split: Splitter) -> Expression:
    if '"' not in pattern:  # a word processor curls the quotes
        pattern = pattern.translate(_STRAIGHT_QUOTES)
    if _SIGN_OF_CQL.search(re.sub(_QUOTED, '""', pattern)):
        return _CqlParser(pattern, split).whole()
    if not (parts := tuple(_plain_parts(pattern, split))):
        raise bad_pattern(0, "there is nothing to search for")
    return InOrder(parts)


def _plain_parts(pattern: str, split: Splitter) -> Iterator[Expression]:
    for part in _PLAIN_PART.finditer(pattern):
        if part["exact"] is None:
            yield from _plain_tokens(part[0], part.start(), split, any_form=True)
        elif not part["closed"]:
            raise bad_pattern(part.start(), "this quotation mark is never closed")
        else:
            for word in part["exact"].split():
                yield from _plain_tokens(word, part.start(), split, any_form=False)


def _plain_tokens(text: str, position: int, split: Splitter, any_form: bool) -> list[Expression]:
    """Return the tokens that some text without spaces stands for. In quotes, * and | alone are themselves."""
    if "|" in text and (any_form or text.strip("|")):
        if not all(choices := text.split("|")):
            raise bad_pattern(position, "| needs a word on each side, with no space, as in war|peace")
        return [Either(tuple(InOrder(tuple(_plain_tokens(each, position, split, any_form))) for each in choices))]
    if text == "*" and any_form:
        return [ANY_TOKEN]
    if _WILDCARD.search(text) and len(text) > 1:
        regex = "".join({"*": ".*", "?": "."}.get(character) or escape(character) for character in text)
        return [Matches("spelling", regex, position)]
    return [Typed(token, any_form) for token in split(text)]


class _CqlParser:
    """Each method reads one rule of the grammar, from `_at` on."""

    def __init__(self, pattern: str, split: Splitter) -> None:
        self._pattern, self._split = pattern, split
        self._at = self._depth = 0

    def whole(self) -> Expression:
        expression = self._choice()
        self._take(r"within\s*(?:<s\s*/?>|s\b)")  # every search is within a sentence
        self._take(";")
        self._expect(r"\Z", "a token or the end of the pattern")
        return expression

    def _choice(self) -> Expression:
        parts = self._separated(self._sequence, r"\|")
        return parts[0] if len(parts) == 1 else Either(parts)

    def _sequence(self) -> Expression:
        parts = [self._repetition()]
        while self._take(r'(?=[\[("\w])(?!within\s*(?:<|s\b))'):
            parts.append(self._repetition())
        return InOrder(tuple(parts))

    def _repetition(self) -> Expression:
        part = self._token_or_group()
        if sign := self._take(r"[?*+]"):
            return Repeated(part, *_REPETITIONS[sign[0]])
        if not self._take(r"(?=\{)"):
            return part
        counts = self._expect(r"\{\s*(?=,?\s*\d)(\d*)\s*(,?)\s*(\d*)\s*\}", "a number of times, such as {2} or {0,3}")
        least = int(counts[1] or 0)
        most = int(counts[3]) if counts[3] else None if counts[2] else least
        if most is not None and most < max(least, 1):
            raise bad_pattern(counts.start(), f"the most times in {counts[0]} must be at least {max(least, 1)}")
        return Repeated(part, least, most)

    def _token_or_group(self) -> Expression:
        if self._take(r"\("):
            return self._nested(self._choice)
        if self._take(r'(?=")'):
            return self._value("spelling")
        if word := self._take(r"\w[\w'’-]*+(?!\s*!?=)"):
            return InOrder(tuple(Typed(token, any_form=True) for token in self._split(word[0])))
        self._expect(r"\[", 'a token such as [lemma="war"]')
        if self._take(r"\]"):
            return ANY_TOKEN
        condition = self._any_of()
        self._expect(r"\]", "&, | or ]")
        return condition

    def _any_of(self) -> Condition:
        conditions = self._separated(self._all_of, r"\|")
        return conditions[0] if len(conditions) == 1 else AnyOf(conditions)

    def _all_of(self) -> Condition:
        conditions = self._separated(self._test, "&")
        return conditions[0] if len(conditions) == 1 else AllOf(conditions)

    def _test(self) -> Condition:
        is_negated = bool(self._take("!"))
        if self._take(r"\("):
            condition = self._nested(self._any_of)
        else:
            name = self._expect(r"\w+", "word, lemma or tag")
            if name[0] not in _ATTRIBUTES:
                raise bad_pattern(name.start(), f"{name[0]!r} is not an attribute: choose word, lemma or tag")
            is_negated ^= self._expect("!?=", "= or !=")[0] == "!="
            condition = self._value(_ATTRIBUTES[name[0]])
        return Not(condition) if is_negated else condition

    def _value(self, attribute: Attribute) -> Condition:
        opening = self._expect(r"""(?=["'])""", "a value in quotation marks")
        if not (value := self._take(_QUOTED) or self._take(_QUOTED.replace('"', "'"))):
            raise bad_pattern(opening.start(), "this quotation mark is never closed")
        if self._take(r"%c\b") and attribute == "word":
            attribute = "spelling"
        return Matches(attribute, value[0][1:-1], value.start() + 1)

    def _nested[Part](self, read: Callable[[], Part]) -> Part:
        self._depth += 1
        if self._depth > limits.MAX_SEARCH_NESTING:
            raise bad_pattern(self._at - 1, f"brackets nest deeper than the limit of {limits.MAX_SEARCH_NESTING}")
        part = read()
        self._expect(r"\)", ")")
        self._depth -= 1
        return part

    def _separated[Part](self, read: Callable[[], Part], separator: str) -> tuple[Part, ...]:
        parts = [read()]
        while self._take(separator):
            parts.append(read())
        return tuple(parts)

    def _take(self, regex: str) -> re.Match[str] | None:
        """Pass over spaces, and then over a match of the regular expression if one starts there."""
        self._at = len(self._pattern) - len(self._pattern[self._at :].lstrip())
        if found := re.compile(regex).match(self._pattern, self._at):
            self._at = found.end()
        return found

    def _expect(self, regex: str, description: str) -> re.Match[str]:
        if found := self._take(regex):
            return found
        instead = repr(self._pattern[self._at :].split()[0]) if self._at < len(self._pattern) else "the end"
        raise bad_pattern(self._at, f"expected {description}, but found {instead}")
