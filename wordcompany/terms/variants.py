"""Spellings that may be one term: with or without hyphens and spaces, and British or American."""

import re
from collections import defaultdict
from collections.abc import Sequence

# These numbers are judgements, not tuned.
_LEAST_IF_RESPACED, _LEAST_IF_RESPELT = 2.0, 3.0
_SHORTEST = 5  # letters; shorter words fall together by chance
_BRITISH = {
    r"(?<=\w\w\w)our": "or",
    r"(?<=\w\w[iy])s(?=e\b|ed\b|er\b|ing\b|ation|able\b)": "z",
    r"(?<=\w\w[tb])re\b": "er",
    r"(?<=\w\w)ogue\b": "og",
    r"(?<=\w\w)ence\b": "ense",
    r"(?<=\w\w\we)ll(?=ed\b|er\b|ing\b|or\b)": "l",
    r"(?<![aeiou])[ao]e(?=[a-rt-z]\w|s\w\w)": "e",
    r"sulph": "sulf",
    r"gramme\b": "gram",
    r"\baero(?=plane|foil)": "air",
}


def least_nearness(word: str, variant: str) -> float:
    """Return by how many standard deviations the two must be nearer than common words are to each other."""
    return (
        _LEAST_IF_RESPACED
        if _run_together(word).rstrip("s") == _run_together(variant).rstrip("s")
        else _LEAST_IF_RESPELT
    )


def _run_together(text: str) -> str:
    return text.lower().replace("-", "").replace(" ", "")


def plain_spelling(text: str, language: str) -> str:
    """Return what the variants of a term have in common. The text may hold a term on each line."""
    text = text.lower()
    for british, american in _BRITISH.items() if language == "en" else ():
        text = re.sub(british, american, text)
    text = re.sub(r"( .*[^s\n])s$", r"\1", text, flags=re.MULTILINE)  # a term may be named in the plural
    return _run_together(text)


def variant_groups(words: Sequence[str], language: str) -> dict[int, list[int]]:
    """Return for each word that is spelled much like others the places of them all."""
    groups = defaultdict(list)
    for place, key in enumerate(plain_spelling("\n".join(words), language).split("\n")):
        groups[key].append(place)
    shared = (group for key, group in groups.items() if len(group) > 1 and len(key) >= _SHORTEST and key.isalpha())
    return {place: group for group in shared for place in group}
