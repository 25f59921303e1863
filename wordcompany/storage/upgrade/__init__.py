"""Brings a stored model of any format version to today's shape as it loads. No other code knows of the versions.

The file is never changed. Each member that it lacks is made in memory when it is first read, and a rebuild writes
those members out. A model counted in format version 1 may be stored as version 2, because release 0.2.0 rebuilt such
models with their old members. So the members decide what is converted, and the version number does not.
"""

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member, patterns, text, words
from wordcompany.storage.upgrade import defaults, piece_readings, sentences, sketches, support
from wordcompany.text.string_table import pack_strings
lazy from wordcompany.storage.model_file import ModelFile

type Conversion = Callable[[ModelFile], dict[Member, Array]]


def upgrade_metadata(stored: dict[str, Any]) -> dict[str, Any]:
    """Return the metadata with the settings that its release did not have."""
    if stored["format_version"] in (1, 2):
        stored = stored | {"settings": stored["settings"] | {"keep_identifiers": True}}
    if stored["format_version"] == 1:
        return stored | {"settings": stored["settings"] | {"tagger": "none"}}
    return stored


def missing_members(file: ModelFile) -> dict[Member, Callable[[], Array]]:
    """Return a function that makes each member which today's code reads and the file does not store."""
    makers: dict[Member, Callable[[], Array]] = {
        member: partial(make, file) for member, make in defaults.DEFAULTS.items() if member not in file
    }
    if text.ROLES in file and text.LEMMAS not in file and file.metadata.settings.examples == "all":
        makers[text.LEMMAS] = partial(piece_readings.estimate_lemmas, file)
        makers[text.CLASSES] = partial(piece_readings.estimate_classes, file)
    was_raw_text = not file.metadata.corpus.tagged  # tagged text came with tokens of its own
    if words.SPLITS_AT_MARKS not in file and was_raw_text and _was_counted_in_version_1(file):
        makers[words.SPLITS_AT_MARKS] = partial(np.ones, 1, np.bool_)
    if text.DOCUMENT_ENDS in file and text.FIELD_NAMES not in file:  # version 2 named its fields only in a setting
        names = text.kept_fields(file.metadata.settings)
        makers[text.FIELD_NAMES] = partial(pack_strings, list(map(json.dumps, names)))
    for members, convert in _conversions(file):
        converted = cache(partial(convert, file))
        makers |= {member: partial(_one_of, converted, member) for member in members}
    return makers


def _was_counted_in_version_1(file: ModelFile) -> bool:
    """Say whether version 1 counted the model. A rebuilt one shows it by what it has and lacks."""
    return (
        file.metadata.format_version == 1
        or sketches.OLD_TABLE in file
        or sentences.OLD_PLACES in file
        or (patterns.IS_A in file and patterns.SUPPORT not in file)
        or (file.metadata.settings.lemmas == "auto" and words.HEADWORD_HASHES not in file)
    )


def _conversions(file: ModelFile) -> Iterator[tuple[tuple[Member, ...], Conversion]]:
    """Yield each group of members that has to be converted, and the function that makes the whole group."""
    if patterns.IS_A in file and patterns.SUPPORT not in file:
        yield support.MEMBERS, support.estimate_support
    if sketches.OLD_TABLE in file:
        yield sketches.MEMBERS, sketches.convert_sketches
    if sentences.OLD_PLACES in file:
        yield sentences.MEMBERS, sentences.convert_sentences


def _one_of(converted: Callable[[], dict[Member, Array]], member: Member) -> Array:
    return converted()[member]
