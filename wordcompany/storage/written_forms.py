"""Reads the forms that were counted in each row, as the text writes them."""

import numpy as np

from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import words as stored
from wordcompany.storage.model_file import ModelFile


class WrittenForms:
    """The counts of a row add up to its frequency, less the uses of rare forms that no dictionary has."""

    def __init__(self, file: ModelFile) -> None:
        self._file, text = file, file.array(stored.WRITTEN_FORMS)
        self._text, self._counts = text.data, file.array(stored.WRITTEN_COUNTS)
        self._offsets = file.offsets(stored.WRITTEN_OFFSETS, file.word_count, len(self._counts))
        self._starts = file.offsets(stored.WRITTEN_STARTS, file.word_count, len(text))

    def of(self, row: int) -> dict[str, int]:
        """Return the count of each form of a row, commonest first. Only that row's text is decoded."""
        (first, last), (start, end) = self._offsets[row : row + 2].tolist(), self._starts[row : row + 2].tolist()
        forms = str(self._text[start:end], "utf-8", "replace").split("\n")
        return dict(zip(forms, self._counts[first:last].tolist(), strict=False))

    def all(self) -> tuple[list[str], Array, Array]:
        """Return every form, its row and its count, in order of row. A form with several readings recurs."""
        rows = np.repeat(np.arange(self._file.word_count), np.diff(self._offsets))
        return self._file.strings(stored.WRITTEN_FORMS, len(rows)), rows, self._counts.astype(np.int64)
