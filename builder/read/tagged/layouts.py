"""What the columns of a file with one token a line hold: as the user says, as the file says, or as they look."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordcompany.builder.read.blocks import Block
from wordcompany.builder.read.tagged.tag_sets import is_known_tag
from wordcompany.errors import SettingsError
from wordcompany.settings import CountSettings

_CONLLU = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_SYNONYMS = {"form": "word", "token": "word", "pos": "tag", "upos": "tag", "xpos": "fine tag", "feats": "features"}
_SYNONYMS |= {"lempos": "lemma", "ref": "id", "dephead": "head", "_": "-", "": "-", "skip": "-"}
_NAMES = {"word", "tag", "fine tag", "features", "lemma", "id", "head", "deprel", "misc", "-"}
_SAMPLE_BYTES = 50_000  # a judgement, not tuned
_LEMPOS_SUFFIX = re.compile(r"(?<=.)-[a-z]$")


class Layout(NamedTuple):
    names: list[str]
    spaced: bool = False
    """Spaces stand where tabs should."""
    lempos: bool = False
    """Lemmas end in a part of speech, as Sketch Engine's cat-n does."""
    counts_lemmas: bool = False
    """With no tags, the lemmas stand for the words."""

    def lemma(self, cell: str, tag: str) -> str:
        """Return a cell's first lemma. Korp writes a set as |a|b|, TreeTagger as a|b, and Sketch Engine as a;b."""
        cell = cell.strip()
        if "|" in cell and cell.strip("|"):
            cell = cell.strip("|").partition("|")[0]
        elif ";" in tag[1:]:
            cell = cell.partition(";")[0] or cell
        return _LEMPOS_SUFFIX.sub("", cell) if self.lempos else cell


def conllu_layout(block: Block) -> Layout:
    """Return the ten usual columns, or those that a CoNLL-U Plus file names in its first line."""
    declared = re.search(r"^#\s*global\.columns\s*=(.*)", _sample(block), re.MULTILINE)
    return Layout(_declared(declared[1] if declared else _CONLLU, block))


def vertical_layout(block: Block, settings: CountSettings) -> Layout:
    sample = _sample(block)
    lines = [line.rstrip(" ") for line in sample.split("\n") if line.strip() and not line.startswith("<")]
    spaced = not any("\t" in line for line in lines) and 2 * sum(" " in line for line in lines) > len(lines)
    rows = [line.split() if spaced else line.split("\t") for line in lines]
    if settings.columns:
        names = _standard_names(re.split(r"\s*,\s*", settings.columns))
        if "word" not in names or not set(names) <= _NAMES:
            raise SettingsError("--columns: name word, and any of tag, lemma, id, head and deprel; - skips a column")
    elif declared := re.search(r"<!--\s*#vrt\spositional-attributes:(.*)-->", sample):
        names = _declared(declared[1], block)
    else:
        names = _guessed(rows, block)
    lemmas = _column(rows, names.index("lemma")) if "lemma" in names else []
    lempos = 2 * sum(bool(_LEMPOS_SUFFIX.search(lemma)) for lemma in lemmas) > len(lemmas)
    return Layout(names, spaced, lempos, bool(lemmas) and settings.lemmas == "auto")


def _sample(block: Block) -> str:
    return block.text[:_SAMPLE_BYTES].decode(errors="ignore")


def _standard_names(given: Sequence[str]) -> list[str]:
    names = [_SYNONYMS.get(name.lower(), name.lower()) for name in given]
    return names if "tag" in names else ["tag" if name == "fine tag" else name for name in names]


def _declared(declaration: str, block: Block) -> list[str]:
    names = [name if name in _NAMES else "-" for name in _standard_names(declaration.replace("/", "").split())]
    if "word" not in names:
        raise block.fault(0, f"the columns that it names hold no word form: {declaration.strip()[:80]}")
    return names


def _guessed(rows: Sequence[list[str]], block: Block) -> list[str]:
    """Guess that the columns are word, tag and lemma, with the last two in either order."""
    width = max(map(len, rows), default=1)
    if width > 2 and len(rows) > 2 and all(row[0].isdecimal() for row in rows):
        raise block.fault(0, "its first column holds numbers; name the columns with --columns, such as id,word,tag")
    tags_in_second, tags_in_third = (
        sum(map(is_known_tag, filter(str.isupper, _column(rows, place)))) for place in (1, 2)
    )
    names = ["word", "lemma", "tag"] if tags_in_third > 2 * tags_in_second else ["word", "tag", "lemma"][:width]
    return ["-" if name == "lemma" and _holds_labels(rows, place) else name for place, name in enumerate(names)]


def _holds_labels(rows: Sequence[list[str]], place: int) -> bool:
    """Say whether a column where lemmas might stand holds labels, such as finer tags or B-NP."""
    cells = _column([row for row in rows if row[0].islower()], place)
    return 2 * sum(cell.isupper() or cell.isdecimal() for cell in cells) > len(cells)


def _column(rows: Sequence[list[str]], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row)]
