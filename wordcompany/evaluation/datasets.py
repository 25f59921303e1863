"""Test sets: which kind a file is, and what its columns hold."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wordcompany.errors import InputError
from wordcompany.text.grid import Row, read_grid

Kind = Literal["ordering", "similarity", "antonymy", "synonyms"]
HYPERNYM, REVERSED, UNRELATED = 1, -1, 0

_LABELS = {
    HYPERNYM: "1 true yes hyper hypernym hypernymy hyp isa is-a",
    REVERSED: "-1 rhyper hypo hyponym",
    UNRELATED: "0 false no other none random random-n random-v random-j coord cohyp cohyponym sibl mero attri event",
}
_RELATIONS = {label: value for value, labels in _LABELS.items() for label in labels.split()}
_OPPOSITION = {"antonym": 1, "ant": 1, "synonym": 0, "syn": 0}
_WORD_HEADING = re.compile(r"(word|w|term|concept|lemma|noun|choice|option|distractor)[ _-]?[1-9a-e]")
_TERM = r"(word|term|concept|lemma|noun)s?"
_NARROWER = re.compile(
    rf"(more[ _-])?(hypo(nym)?|narrow(er)?|child|specific|sub(class|type|ordinate|category)|instance)s?([ _-]?{_TERM})?"
)
_BROADER = re.compile(
    r"(more[ _-])?(hyper(nym|onym)?|broad(er)?|parent|gener(al|ic)|super(class|type|ordinate|category)|category|"
    rf"is[ _-]?a)s?([ _-]?{_TERM})?"
)
_ANY_WORD = re.compile(_TERM)
_FIRST_WORD, _SECOND_WORD = re.compile(r"word[ _]?1"), re.compile(r"word[ _]?2")
_HIERARCHY_HEADINGS = ((_NARROWER, _BROADER), (_ANY_WORD, _BROADER), (_NARROWER, _ANY_WORD))
_PAIR_HEADINGS = {("x", "y"), ("source", "target"), ("u", "v"), ("a", "b")}
_ANSWER = {"answer", "correct", "key", "solution", "synonym"}
_SCORE = re.compile(r"sim|score|mean|rating|gold")
_SUFFIX = re.compile(r"(?<=.)[-_][nvjar]$")


@dataclass(frozen=True)
class Item:
    words: tuple[str, ...]
    """A pair, or a question and its choices."""
    gold: float
    """A relation, a rating, 1 for antonyms, or the place of the right choice."""


@dataclass(frozen=True)
class Dataset:
    name: str
    kind: Kind
    items: list[Item]


def read_dataset(path: str | Path) -> Dataset:
    """A word that ends in -n, -v, -j or -r comes out with the model's own suffix: _n, _v, _a or _r."""
    rows = _words_first(read_grid(path))
    header = [cell.lower() for cell in rows.pop(0).cells] if _has_header(rows) else []
    if not rows:
        raise InputError(f"{path} holds a header and no rows")
    kind, golds = _gold_values(path, header, rows)
    words = [row.cells[:2] for row in rows]
    if kind == "synonyms":
        words = [_question(path, header, row)[0] for row in rows]
    for row, item_words in zip(rows, words, strict=True):
        if not all(item_words):
            raise InputError(f"{path}, line {row.line}: a word is missing")
    if all(_SUFFIX.search(word) for item_words in words for word in item_words):
        words = [[f"{word[:-2]}_{word[-1].replace('j', 'a')}" for word in item_words] for item_words in words]
    items = dict.fromkeys(Item(tuple(item_words), gold) for item_words, gold in zip(words, golds, strict=True))
    return Dataset(Path(path).name, kind, list(items))


def read_spelling_map(path: str | Path) -> dict[str, str]:
    """Read a file of two columns: a test set's spelling, and the corpus's."""
    return {row.cells[0].lower(): row.cells[1] for row in read_grid(path)}


def _words_first(rows: list[Row]) -> list[Row]:
    """Where a header names the two word columns, they may stand anywhere."""
    for patterns in (*_HIERARCHY_HEADINGS, (_FIRST_WORD, _SECOND_WORD)):
        if word_places := _headed(rows[0], patterns):
            other_places = [place for place in range(len(rows[0].cells)) if place not in word_places]
            # These headings say all that is needed, unless a column labels the pairs.
            if patterns in _HIERARCHY_HEADINGS:
                other_places = [
                    place for place in other_places if any(row.cells[place].lower() in _RELATIONS for row in rows[1:])
                ]
            return [Row(row.line, [row.cells[place] for place in word_places + other_places]) for row in rows]
    return rows


def _headed(header: Row, patterns: Sequence[re.Pattern[str]]) -> list[int]:
    """Return the column of each pattern, or nothing unless each fits exactly one heading."""
    places = [
        [place for place, cell in enumerate(header.cells) if pattern.fullmatch(cell.lower())] for pattern in patterns
    ]
    return [matches[0] for matches in places] if all(len(matches) == 1 for matches in places) else []


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _is_number(cell: str) -> bool:
    return _number(cell) is not None


def _has_header(rows: list[Row]) -> bool:
    first, below = [cell.lower() for cell in rows[0].cells], rows[1:]
    if _WORD_HEADING.fullmatch(first[1]) or any(_headed(rows[0], each) for each in _HIERARCHY_HEADINGS):
        return True
    if len(first) == 2 and (first[0], first[1]) in _PAIR_HEADINGS:
        return True
    if len(first) > 3 and _ANSWER & set(first[1:]) and first[0] in ("question", "word", "target", "stem"):
        return True
    for column in range(2, len(first) if below else 0):
        for is_value in (_is_number, (_RELATIONS | _OPPOSITION).__contains__):
            values = sum(is_value(row.cells[column].lower()) for row in below)
            if values == len(below) and not is_value(first[column]):
                return not any(map(_is_number, first[2:]))
    return False


def _gold_values(path: str | Path, header: list[str], rows: list[Row]) -> tuple[Kind, list[float]]:
    """Tell which kind of test the columns after the words make, and return it with each row's right answer."""
    columns = [[row.cells[place].lower() for row in rows] for place in range(2, len(rows[0].cells))]
    if not columns:
        return "ordering", [HYPERNYM] * len(rows)
    rated = [place for place, heading in enumerate(header[2:]) if _SCORE.search(heading)]
    for column in [] if rated else columns:
        labels = {cell.removesuffix(".0") for cell in column}
        if labels <= set(_OPPOSITION):
            return "antonymy", [_OPPOSITION[cell] for cell in column]
        named = any(_RELATIONS.get(label) == HYPERNYM and len(label) > 2 for label in labels) and len(labels) <= 12
        if labels & {"hypo", "hyponym"} and not named:
            raise InputError(f"{path} is ambiguous: 'hypo' may name either word. Label pairs hyper or rhyper")
        if column is columns[0] and (labels <= set(_RELATIONS) or (named and len(columns) < 3)):
            if header and header[2].startswith("antonym"):
                return "antonymy", [_RELATIONS.get(cell, 0) for cell in column]
            return "ordering", [_RELATIONS.get(cell.removesuffix(".0"), UNRELATED) for cell in column]
    numeric = [place for place, column in enumerate(columns) if 2 * sum(map(_is_number, column)) > len(rows)]
    if len(columns) >= 2 and not rated and (not numeric or (numeric == [len(columns) - 1] and len(columns) > 2)):
        return "synonyms", [_question(path, header, row)[1] for row in rows]
    if len(rated or numeric) != 1 and not (rated and rated[0] in numeric):
        cause = (
            "several columns hold numbers" if numeric else f"the third column holds labels such as {columns[0][0]!r}"
        )
        raise InputError(
            f"{path} is ambiguous: {cause}. Head the ratings 'score', or label pairs 1 and 0, hyper and other, "
            "or antonym and synonym"
        )
    ratings = []
    for row, cell in zip(rows, columns[(rated or numeric)[0]], strict=True):
        if (rating := _number(cell)) is None:
            raise InputError(f"{path}, line {row.line}: the rating {cell!r} is not a number")
        ratings.append(rating)
    return "similarity", ratings


def _question(path: str | Path, header: list[str], row: Row) -> tuple[list[str], int]:
    """Return the question word and its choices, and the place of the right one among the choices."""
    cells = list(row.cells)
    headed = next((place for place, heading in enumerate(header) if place and heading in _ANSWER), None)
    repeated = 1 if cells[1] in cells[2:] else len(cells) - 1
    answer = cells.pop(repeated if headed is None else headed)
    choices = cells[1:]
    if answer in choices:
        return cells, choices.index(answer)
    for marks in ("abcdefgh", "12345678"):
        if len(answer) == 1 and answer.lower() in marks[: len(choices)]:
            return cells, marks.index(answer.lower())
    if headed is None or answer.isdigit():
        raise InputError(
            f"{path}, line {row.line}: it is unclear which choice is right. Head its column 'answer', or end "
            "each row with the right word, its letter or its number from 1"
        )
    return [*cells, answer], len(choices)
