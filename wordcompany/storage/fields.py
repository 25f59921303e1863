"""Reads the names of the fields that a model keeps for its documents."""

import json

from wordcompany.storage.members.text import FIELD_NAMES
from wordcompany.storage.model_file import ModelFile


def field_names(file: ModelFile) -> list[str]:
    """Return the names of the kept fields, in the order in which each document's values are stored."""
    lines = file.array(FIELD_NAMES).tobytes().splitlines() if FIELD_NAMES in file else []
    try:
        return [str(json.loads(line)) for line in lines]
    except ValueError, RecursionError:
        file.refuse(f"{FIELD_NAMES.name} cannot be read")
