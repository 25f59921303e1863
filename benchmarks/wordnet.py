"""What the benchmarks need from WordNet's database files (Debian: wordnet-base)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


class Synset(NamedTuple):
    part: str
    field: int
    """The lexicographer's file, such as that of animals or of artefacts."""
    words: list[str]
    antonyms: list[tuple[int, tuple[str, str], int]]
    """The place of a word here, the key of another synset, and the place of the opposite there."""
    broader: list[tuple[str, str]]
    similar: list[tuple[str, str]]
    """For an adjective, these are the head of its cluster, or that head's satellites."""


def synsets(folder: Path) -> dict[tuple[str, str], Synset]:
    return {
        (part, offset): synset
        for part, name in PARTS.items()
        for offset, synset in _read(folder / f"data.{name}", part)
    }


def _read(path: Path, part: str) -> Iterator[tuple[str, Synset]]:
    for line in path.read_text().splitlines():
        if line.startswith(" "):
            continue
        offset, field, _, size, *rest = line.partition("|")[0].split()
        end = 2 * int(size, 16)
        words = [word.partition("(")[0].replace("_", " ") for word in rest[:end:2]]
        pointers = [rest[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)]
        antonyms = [
            (int(places[:2], 16) - 1, (target_part, target), int(places[2:], 16) - 1)
            for symbol, target, target_part, places in pointers
            if symbol == "!"
        ]
        broader = [(target_part, target) for symbol, target, target_part, _ in pointers if symbol in ("@", "@i")]
        similar = [("a", target) for symbol, target, *_ in pointers if symbol == "&"]
        yield offset, Synset(part, int(field), words, antonyms, broader, similar)


def antonyms(folder: Path) -> dict[str, dict[str, set[str]]]:
    """Return each word's antonyms, by part of speech and then by word."""
    found: dict[str, dict[str, set[str]]] = {part: defaultdict(set) for part in PARTS}
    every = synsets(folder)
    for synset in every.values():
        for place, key, other_place in synset.antonyms:
            found[synset.part][synset.words[place].lower()].add(every[key].words[other_place].lower())
    return found


def loose_antonyms(folder: Path) -> dict[str, set[str]]:
    """Return for each word the words of opposed synsets or clusters of adjectives, such as huge and tiny."""
    every, found = synsets(folder), defaultdict(set)

    def cluster(synset: Synset) -> set[str]:
        return {word.lower() for each in (synset, *map(every.__getitem__, synset.similar)) for word in each.words}

    for synset in every.values():
        for key in {key for _, key, _ in synset.antonyms}:
            opposed = cluster(every[key])
            for word in cluster(synset):
                found[word] |= opposed
    return found


def plain_nouns(folder: Path) -> set[str]:
    """Return the words that are only common nouns, with one sense or two in one field."""
    senses, fields, barred = Counter[str](), defaultdict(set), set()
    for synset in synsets(folder).values():
        for word in synset.words:
            senses[word] += 1
            fields[word].add(synset.field)
            if synset.part != "n" or not word.islower():
                barred.add(word.lower())
    plain = (word for word in senses if senses[word] <= 2 and len(fields[word]) == 1 and word.lower() not in barred)
    return set(filter(str.isalpha, plain))
