"""Remakes the fixture of the current format version, and its answers: python tests/formats/regenerate.py

Run it only while that version is unreleased. From then on, its fixture must never change.
"""

import json
import tempfile
from pathlib import Path
from unittest.mock import patch

from wordcompany import Model, builder
from wordcompany.builder.write import model_writer
from wordcompany.storage.model_file import FORMAT_VERSION

TEXT = """Animals such as cats, dogs and birds drink water.
The old dog chases the black cat, and the black cat chases birds.
Drinks such as beers and wines contain alcohol.
A house cat is an animal that sleeps in the kitchen.
Mary gave the house cat cold milk, and the guard dog warm water.
A guard dog is an animal that barks at strangers.
People drink cold beer or red wine in the garden.
"""
QUESTIONS = [
    ("most_similar", ["cats", [], 3]),
    ("most_similar", ["house cats", [], 3]),
    ("similarity", ["cat", "dog"]),
    ("content", ["drink", 3]),
    ("get_vector", ["echo", 3]),
    ("order_pair", ["cat", "animal"]),
    ("sketch", ["cat"]),
    ("examples", ["beer"]),
]
OPTIONS = {"most_similar": {"among": "all"}}
FITTED = {"order_pair": {"score": True, "confidence": True, "is_a_probability": True, "measures": {"combined"}}}
"""What a later release may improve."""


def regenerate(path):
    with tempfile.TemporaryDirectory() as folder, patch.object(model_writer, "_FEWEST_PACKED_CELLS", 0):
        text, terms = Path(folder, "corpus.txt"), Path(folder, "terms.txt")
        text.write_text(TEXT * 2 + "echo " * 40)  # for a count that does not fit a byte
        terms.write_text("house cat\nguard dog\n")
        builder.build(text, path, min_count=1, phrases=terms, examples=2, dimensions=4)
    model = Model.load(path)
    answers = (
        [name, given, getattr(model, name)(*given, **OPTIONS.get(name, {})).model_dump(exclude=FITTED.get(name))]
        for name, given in QUESTIONS
    )
    path.with_suffix(".json").write_text("[\n" + ",\n".join(map(json.dumps, answers)) + "\n]\n")


if __name__ == "__main__":
    regenerate(Path(__file__).with_name(f"version{FORMAT_VERSION}.npz"))
