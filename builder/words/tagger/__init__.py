"""Word classes for raw text, at about the speed of counting it."""

import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordcompany.builder.words.tagger import network
from wordcompany.builder.words.tagger.features import feature_keys
from wordcompany.builder.words.tagger.letters import CASED_FORM, FORM
from wordcompany.builder.words.tagger.network import CLASSES, CLAUSE_STATES, PLACES, Weights
from wordcompany.errors import SettingsError
from wordcompany.numeric.instructions import HIDDEN
from wordcompany.numeric.kernel import Array
from wordcompany.storage.replacing import replacing
from wordcompany.text.string_table import pack_strings, pick_strings
from wordcompany.text.tokeniser import FIRST_TOKEN

_SHIPPED = Path(__file__).parent / "weights"
_FORMAT = "wordcompany tagger 1"
# This many types are tagged at once, since each takes 600 bytes. A million tokens of prose have half as many.
_MOST_TYPES = 120_000


@dataclass(frozen=True, eq=False)
class Tagger:
    language: str
    weights: Weights

    def tag(self, ids: Array, types: Array) -> Array:
        """Return the WordClass of each id, which is NONE for a boundary. `types` packs the spelling of each id."""
        if np.count_nonzero(types == ord("\n")) <= _MOST_TYPES:
            return self._tag(ids, types)
        classes = []
        for piece in np.split(ids, _boundaries_every(ids, _MOST_TYPES)):
            used = np.union1d(range(FIRST_TOKEN), piece)
            classes.append(
                self._tag(used.searchsorted(piece).astype(np.int32), pack_strings(pick_strings(types, used)))
            )
        return np.concatenate(classes)

    def _tag(self, ids: Array, types: Array) -> Array:
        known_keys, settled, rows, history, output = self.weights
        keys, wide = feature_keys(types, self.language), len(settled)
        first_rows = network.find_rows(keys, network.index_keys(known_keys), wide)
        sums = network.sum_rows(first_rows, rows, wide)
        has_capital = keys[:, CASED_FORM] != 0
        settled_of_types = network.settled_classes(np.where(has_capital, -1, first_rows[:, FORM]), settled)
        return network.choose_classes(
            np.pad(ids, network.MARGIN), settled_of_types, has_capital, sums, history, network.in_lanes(output)
        )

    def save(self, path: Path) -> None:
        with replacing(path) as staged, staged.open("wb") as file:
            np.savez_compressed(file, format=_FORMAT, language=self.language, **self.weights._asdict())


def _boundaries_every(ids: Array, tokens: int) -> Array:
    boundaries = np.flatnonzero(ids < FIRST_TOKEN)
    return boundaries[np.diff(boundaries // tokens, prepend=0) > 0]


def shipped_languages() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.npz"))


def load_tagger(choice: str, language: str) -> Tagger | None:
    """`choice` is auto, none or a file that `train-tagger` wrote."""
    if choice == "none":
        return None
    if choice == "auto":
        return _read(_SHIPPED / f"{language}.npz") if language in shipped_languages() else None
    tagger = _read(Path(choice))
    if tagger.language != language:
        raise SettingsError(f"--tagger: {choice} was trained for --language {tagger.language}, not {language}")
    return tagger


def is_tagger_file(path: Path) -> bool:
    """Tell whether training may replace a file: it must be empty, or a tagger of any release."""
    with suppress(OSError, zipfile.BadZipFile):
        if not path.stat().st_size:
            return path.is_file()
        with zipfile.ZipFile(path) as archive:
            return {"language.npy", "history.npy"} <= set(archive.namelist())
    return False


def _read(path: Path) -> Tagger:
    foreign = SettingsError(f"--tagger: {path} is damaged, or was not written by this release's train-tagger")
    try:
        with open(path, "rb") as file, np.lib.npyio.NpzFile(file) as stored:
            tagger = Tagger(str(stored["language"]), Weights(*(stored[name] for name in Weights._fields)))
            sound = str(stored["format"]) == _FORMAT and _fit_together(tagger.weights)
    except OSError as error:
        raise SettingsError(f"--tagger: cannot read {path}: {error.strerror}") from None
    except ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error:
        raise foreign from None
    if not sound:
        raise foreign
    return tagger


def _fit_together(weights: Weights) -> bool:
    """Tell whether the arrays have the right types and shapes, since kernels do not check their indices."""
    keys, settled, rows, history, output = weights
    if [each.dtype for each in weights] != [np.uint64, np.uint8, np.int8, np.int16, np.int16]:
        return False
    if keys.ndim != 1 or settled.ndim != 1 or len(settled) > len(keys) or (settled >= CLASSES).any():
        return False
    expected = [
        (len(keys) + (PLACES - 1) * len(settled), HIDDEN),
        (2, CLAUSE_STATES, CLASSES, CLASSES, HIDDEN),
        (CLASSES, HIDDEN),
    ]
    return [rows.shape, history.shape, output.shape] == expected
