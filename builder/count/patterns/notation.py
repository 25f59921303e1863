"""Reads pattern files, which list the wordings that say that X is a Y, or that two words are coordinated."""

import math
import re
from dataclasses import dataclass, field, replace
from itertools import groupby, product
from pathlib import Path

from wordcompany import limits
from wordcompany.builder.runtime.job import Job
from wordcompany.errors import InputError
from wordcompany.numeric.kernel import Array
from wordcompany.settings import CountSettings
from wordcompany.storage.members import Member
from wordcompany.storage.members.patterns import COORDINATION, IS_A, PatternMembers
from wordcompany.text.characters import normalise
from wordcompany.text.files import read_text
from wordcompany.text.string_table import pack_strings, unpack_strings
from wordcompany.text.tokeniser import LINE, SENTENCE, tokenise

NARROWER, NARROWER_LIST, NAME, BROADER = "X", "X...", "NAME", "Y"
TABLES = {"is-a": IS_A, "coordination": COORDINATION}
WORD_CLASSES = ("determiners", "fillers", "conjunctions", "of", "possessives", "kinds", "empty", "plurals", "verbs")
_FILES = Path(__file__).parents[2] / "pattern_files"
_SLOTS = (NARROWER, NARROWER_LIST, NAME, BROADER)
_USUAL_RELIABILITY = 0.25  # a judgement: it is near the middle of the figures fitted for English
_SPACED_ABBREVIATION = re.compile(r"(?<!\S)\w \.( \w \.)+")


@dataclass(frozen=True)
class Pattern:
    table: PatternMembers
    text: str
    openers: list[str]
    """The words of which one must stand before the first slot, if there are any."""
    left: str
    middles: list[tuple[str, ...]]
    right: str
    reliability: float
    """How often a plain match of an is-a pattern is right."""


@dataclass
class Patterns:
    language: str
    patterns: list[Pattern] = field(default_factory=list)
    classes: dict[str, list[str]] = field(default_factory=dict)
    head_first: bool = False

    @property
    def plurals(self) -> dict[str, str]:
        """Return the plurals that the lemmatiser leaves as they are, each with its singular."""
        return {entry.partition("/")[0]: entry.rpartition("/")[2] for entry in self.classes.get("plurals", [])}

    def of(self, table: PatternMembers) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.table == table]

    def members(self) -> dict[Member, Array]:
        return {table.patterns: pack_strings(pattern.text for pattern in self.of(table)) for table in TABLES.values()}


def load_patterns(settings: CountSettings, job: Job) -> Patterns | None:
    """Return the user's patterns or the language's own, or None if the build uses none."""
    if not settings.patterns:
        return None
    path = Path(settings.pattern_file or _FILES / f"{settings.language}.txt")
    if not settings.pattern_file and not path.exists():
        job.note(f"There are no patterns for {settings.language!r}, so ordering will use the other measures.")
        return None
    found = Patterns(settings.language)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            _read_line(line.strip(), found)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not found.patterns:
        raise InputError(f"{path} holds no patterns")
    return replace(found, patterns=[_as_tokenised(pattern, settings) for pattern in found.patterns])


def _as_tokenised(pattern: Pattern, settings: CountSettings) -> Pattern:
    """Also match a pattern's words as the tokeniser splits them: "d'autres" as two, and "e . g ." as one."""
    spaced = [" ".join(middle) for middle in pattern.middles]
    joined = [_SPACED_ABBREVIATION.sub(lambda found: found[0].replace(" ", ""), text) for text in spaced]
    tokens = tokenise("\n".join(spaced + joined).encode(), settings)
    types = unpack_strings(tokens.types)
    lines = groupby(tokens.ids[tokens.ids != SENTENCE].tolist(), lambda number: number > LINE)
    split = [tuple(types[number] for number in line) for is_text, line in lines if is_text]
    return replace(pattern, middles=list(dict.fromkeys(pattern.middles + split)))


def _read_line(line: str, found: Patterns) -> None:
    """Add one line of a pattern file to `found`, or raise ValueError with what is wrong with it."""
    if not line or line.startswith("#"):
        return
    key, _, value = (piece.strip() for piece in line.partition(":"))
    key, _, figure = key.lower().partition(" ")
    if key in TABLES:
        found.patterns.append(_pattern(TABLES[key], value.split(), _reliability(figure)))
    elif key in WORD_CLASSES:
        found.classes.setdefault(key, []).extend(normalise(value, fold_case=True).split())
    elif key == "head" and value in ("first", "last"):
        found.head_first = value == "first"
    else:
        raise ValueError(f"start the line with {', '.join([*TABLES, *WORD_CLASSES])} or head, and a colon")
    if len(found.patterns) > limits.MAX_PATTERNS:
        raise ValueError(f"this is past the limit of {limits.MAX_PATTERNS} patterns")
    if sum(len(pattern.middles) for pattern in found.patterns) > limits.MAX_PATTERN_SPELLINGS:
        raise ValueError(f"the patterns are past the limit of {limits.MAX_PATTERN_SPELLINGS:,} spellings")


def _reliability(figure: str) -> float:
    if figure and not (re.fullmatch(r"\s*0?\.\d+", figure) and float(figure)):
        raise ValueError("a pattern's reliability lies between 0 and 1, as in is-a 0.25:")
    return float(figure or _USUAL_RELIABILITY)


def _pattern(table: PatternMembers, items: list[str], reliability: float) -> Pattern:
    slots = [place for place, item in enumerate(items) if item in _SLOTS]
    if len(slots) != 2 or slots[0] > 1 or slots[1] != len(items) - 1:
        raise ValueError("a pattern is at most one word, a slot, some words, and a second slot")
    left, right = items[slots[0]], items[-1]
    if table is IS_A and (left == BROADER) == (right == BROADER):
        raise ValueError("an is-a pattern needs one X and one Y")
    steps = [_choices(item) for item in items[slots[0] + 1 : -1]]
    if all("" in step for step in steps) and (left, right) != (BROADER, NAME):
        raise ValueError("a pattern other than Y NAME needs a word between its slots that is not optional")
    if math.prod(map(len, steps)) > limits.MAX_PATTERN_SPELLINGS:
        raise ValueError(f"this pattern is past the limit of {limits.MAX_PATTERN_SPELLINGS:,} spellings")
    middles = [tuple(filter(None, words)) for words in product(*steps)]
    openers = _choices(items[0]) if slots[0] else []
    return Pattern(table, " ".join(items), openers, left, middles, right, reliability)


def _choices(item: str) -> list[str]:
    """Return the words that an item such as "a|an?" allows. The empty string stands for leaving it out."""
    optional = item.endswith("?") and len(item) > 1
    return normalise(item[:-1] if optional else item, fold_case=True).split("|") + [""] * optional
