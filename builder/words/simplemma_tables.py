"""simplemma's dictionaries, and the tables derived from them, which take seconds and so are kept in the cache."""

import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES, DefaultDictionaryFactory

from wordcompany.cache import cache_folder, source_digest
from wordcompany.numeric.kernel import Array
from wordcompany.storage.replacing import replacing

_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}


def listed_lemmas(language: str) -> Mapping[str, str]:
    """Return the lemma of each form in simplemma's dictionary, or nothing if it lacks the language."""
    code = _CODES.get(language, language)
    return DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


def derived(name: str, language: str, derive: Callable[[str], Sequence[Array]], *sources: Path) -> Sequence[Array]:
    """Return what `derive` gives for a language, from the cache if it is there.

    `sources` are the files of the code that it runs: a change to one of them makes a new entry.
    """
    path = cache_folder() / f"{name}-{language}-{version('simplemma')}-{source_digest(Path(__file__), *sources)}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file, np.load(file) as stored:
        return list(stored.values())
    arrays = derive(language)
    with suppress(OSError), replacing(path) as staged, staged.open("wb") as new:  # a full disk costs only time
        np.savez(new, *arrays)
    return arrays
