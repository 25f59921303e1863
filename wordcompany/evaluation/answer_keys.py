"""Test sets for open questions: a word's hypernyms, a whole taxonomy, or a corpus's terms."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wordcompany.errors import InputError
from wordcompany.evaluation import datasets
from wordcompany.text.files import read_text
from wordcompany.text.grid import read_grid
from wordcompany.text.word_lists import read_term_list

KeyKind = Literal["discovery", "taxonomy", "terms"]
_TERM_HEADINGS = ("term", "word", "hyponym", "child")
# In a term list, more than this share of the lines are one word; in a file of pairs none is. A judgement, not tuned.
_LEAST_SINGLE_WORDS = 0.1


@dataclass(frozen=True)
class AnswerKey:
    name: str
    kind: KeyKind
    answers: dict[str, set[str]]
    """Each term's hypernyms, or its parents. In a term list they have none."""


def read_dataset(path: str | Path, kind: KeyKind | None = None) -> datasets.Dataset | AnswerKey:
    """Read a test set of any kind. Give `kind` for an answer key that has no heading to tell it by."""
    kind = kind or _guess_kind(path)
    if kind is None:
        return datasets.read_dataset(path)
    if kind == "terms":
        answers = {term: set[str]() for term in read_term_list(path)}
    else:
        rows = read_grid(path)
        has_header = rows[0].cells[0].lower() in _TERM_HEADINGS and _headed_kind(rows[0].cells[1].lower())
        answers = {}
        for row in rows[1:] if has_header else rows:
            broader = (term.strip() for cell in row.cells[1:] for term in cell.split("|"))
            answers.setdefault(row.cells[0], set()).update(filter(None, broader))
    if not answers:
        raise InputError(f"{path} holds no terms")
    return AnswerKey(Path(path).name, kind, answers)


def _headed_kind(heading: str) -> KeyKind | None:
    return "discovery" if heading == "hypernyms" else "taxonomy" if heading in ("parent", "hypernym") else None


def _guess_kind(path: str | Path) -> KeyKind | None:
    if Path(path).suffix == ".taxo":  # as TExEval gives them
        return "taxonomy"
    lines = [line.strip() for line in read_text(path).split("\n") if line.strip() and not line.startswith("#")]
    shapes = Counter("row" if set(line) & set("\t;|,") else "words" if " " in line else "word" for line in lines)
    if shapes["word"] > max(_LEAST_SINGLE_WORDS * len(lines), 1) and 2 * shapes["row"] < len(lines):
        return "terms"
    rows = read_grid(path)
    first, second, *others = (cell.lower() for cell in rows[0].cells)
    if others:
        return None
    if second == "hypernyms" or any("|" in row.cells[1] for row in rows):
        return "discovery"
    return "taxonomy" if (first, second) == ("term", "parent") else None
