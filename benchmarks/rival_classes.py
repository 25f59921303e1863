"""Counts the links from everyday words to their own class or a rival one: is a cat a mammal, or a bird?

The words are in labels/everyday_words.tsv, which is model-labelled. The classes of one family are rivals, and a word
with no class belongs to none of them. Every second word of a line is held out: no choice may be made on those.
"""

import csv
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from wordcompany import Model, UnknownWordError

WORDS_FILE = Path(__file__).with_name("labels") / "everyday_words.tsv"


def everyday_words(is_held_out: bool) -> Iterator[tuple[str, str, set[str]]]:
    """Yield each word of one half, its own class, and all the classes of its family."""
    lines = list(csv.DictReader(WORDS_FILE.read_text().splitlines(), delimiter="\t", restval=""))
    for line in lines:
        classes = {other["class"] for other in lines if other["family"] == line["family"]} - {""}
        yield from ((word, line["class"], classes) for word in line["words"].split()[is_held_out::2])


def listed_links(model: Model, is_held_out: bool) -> Iterator[tuple[str, str, bool]]:
    """Yield each word with each class of its family that it gets by default, and whether that class is its own."""
    for word, own, classes in everyday_words(is_held_out):
        with suppress(UnknownWordError):
            listed = (each.word.lower() for each in model.hypernyms(word).results)
            yield from ((word, each, each == own) for each in listed if each in classes)


@click.command(help=__doc__)
@click.argument("model_path")
@click.option("--held-out", is_flag=True, help="Count the words that are kept out of every choice.")
def main(model_path, held_out):
    links = list(listed_links(Model.load(model_path), held_out))
    false = [f"{word} < {broader}" for word, broader, is_true in links if not is_true]
    print(f"{len(links) - len(false)} true links and {len(false)} false ({len(false) / max(len(links), 1):.1%})")
    print(", ".join(false))


if __name__ == "__main__":
    main()
