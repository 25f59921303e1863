"""The shorter terms that a term's own wording makes it a kind of."""

import re
from collections.abc import Container

_HEAD_FIRST = {"fr", "es", "it", "pt", "ca", "ro", "gl", "id", "ms", "he", "ar", "vi"}
_SHORTEST_PREFIX, _SHORTEST_ENDING = 3, 4  # in letters, of a compound's two parts. They are judgements, not tuned
_ASIDE = re.compile(r"\s*\(.*\)")


def head_phrases(term: str, language: str, prepositions: Container[str]) -> list[str]:
    """Return the shorter phrases that a term is headed by, the longest first.

    "Acute myeloid leukemia" gives "myeloid leukemia" and "leukemia", and "law of gravity" gives "law".
    """
    words = _ASIDE.sub("", term).split()
    if language in _HEAD_FIRST:
        return [" ".join(words[:end]) for end in range(len(words) - 1, 0, -1)]
    end = next((at for at in range(1, len(words) - 1) if words[at] in prepositions), len(words))
    phrases = [" ".join(words[start:end]) for start in range(end)]
    return phrases[1:] if end == len(words) else phrases


def compound_endings(term: str, language: str, prepositions: Container[str]) -> list[str]:
    """Return the endings of a term's head word, the longest first. One of "biochemistry" is "chemistry"."""
    if language in _HEAD_FIRST and " " in term:
        return []
    head = [term, *head_phrases(term, language, prepositions)][-1] if " " in term else term
    if "-" in head:
        return [head.rpartition("-")[2]]
    return [head[cut:] for cut in range(_SHORTEST_PREFIX, len(head) - _SHORTEST_ENDING + 1)]
