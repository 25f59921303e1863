"""Matches two models of which one has no counts of forms, as older models and the demo have none.

Such a model knows only which row each form opens. So rows that share a form are joined into one group, until both
sides of the group hold the same forms, and the group's frequencies are added up.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from wordcompany.matching.results import Match, Uses
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import words as stored
from wordcompany.storage.model_file import ModelFile
from wordcompany.storage.vocabulary import Vocabulary, fingerprints
from wordcompany.text.string_table import pack_strings


class RowMatcher:
    def __init__(self, files: tuple[ModelFile, ModelFile], vocabularies: tuple[Vocabulary, Vocabulary]) -> None:
        self._files, self._vocabularies = files, vocabularies
        self._splits_differ = len({bool(file.array(stored.SPLITS_AT_MARKS)[0]) for file in files}) > 1
        folds = files[0].metadata.settings.case == "fold"
        names = [fingerprints(pack_strings(map(str.lower, v.words) if folds else v.words)) for v in vocabularies]
        # In a tagged model, a form without its tag leads to every part of speech.
        forms = [vocabulary.forms()[0] for vocabulary in vocabularies if not vocabulary.tagged]
        hashes = np.unique(np.concatenate([*names, *forms]))
        self._fates = [_fates(file, hashes) for file in files]
        self._form_groups, *row_groups = _groups(vocabularies, self._fates, [hashes.searchsorted(n) for n in names])
        self._row_groups = [groups.tolist() for groups in row_groups]
        self._rows: list[dict[int, list[int]]] = [defaultdict(list), defaultdict(list)]
        for rows, groups in zip(self._rows, self._row_groups, strict=True):
            for row, group in enumerate(groups):
                rows[group].append(row)
        self._rare_forms = [self._forms_by_group(fates == stored.TOO_RARE) for fates in self._fates]
        self._barred_forms = [self._forms_by_group(fates == stored.STOP_WORD) for fates in self._fates]

    def match(self, words: Sequence[str]) -> list[Match]:
        return [self._match(word) for word in words]

    def _match(self, word: str) -> Match:
        side = 0 if self._vocabularies[0].rows.get(word) is not None else 1
        vocabulary = self._vocabularies[side]
        row = vocabulary.rows[word]
        may_be_cut = bool(vocabulary.is_term[row]) or (self._splits_differ and not vocabulary.bare(row).isalnum())
        first, second = (self._uses(each, self._row_groups[side][row], may_be_cut) for each in (0, 1))
        return Match([], (first, second), bool(first.rows and second.rows))

    def _uses(self, side: int, group: int, may_be_cut: bool) -> Uses:
        """Add up a group's rows in one model. `may_be_cut` says that the model may have counted it word by word."""
        frequencies, settings = self._vocabularies[side].frequencies, self._files[side].metadata.settings
        rows = tuple(self._rows[side].get(group, ()))
        least = sum(int(frequencies[row]) for row in rows)
        if self._barred_forms[side][group] or (may_be_cut and not rows):
            return Uses(least, None, rows)
        most_per_form = max(int(frequencies[-1]) if settings.max_words else 0, settings.min_count - 1)
        return Uses(least, least + int(self._rare_forms[side][group]) * most_per_form, rows)

    def _forms_by_group(self, is_counted: Array) -> Array:
        size = len(self._form_groups) + sum(map(len, self._row_groups))
        return np.bincount(self._form_groups[is_counted], minlength=size)


def _fates(file: ModelFile, wanted: Array) -> Array:
    """Return the row that each hashed form opens in a model, or the reason why it has none."""
    hashes = file.array(stored.FORM_HASHES)
    rows, fates = file.array(stored.FORM_ROWS, hashes.shape), np.full(len(wanted), stored.NEVER_SEEN)
    if file.array(stored.HIDES_RARE_STRINGS)[0]:  # then only a dictionary word is surely absent
        fates[~np.isin(wanted.astype(np.uint32), file.array(stored.HEADWORD_HASHES))] = stored.TOO_RARE
    for keys in (wanted & np.uint64(stored.SHORT_HASH), wanted):
        starts = hashes.searchsorted(keys)
        is_found = starts < hashes.searchsorted(keys, "right")
        fates[is_found] = rows[starts[is_found]]
    return fates


def _groups(vocabularies: tuple[Vocabulary, Vocabulary], fates: list[Array], name_forms: list[Array]) -> list[Array]:
    """Return the group of each form, of each row of the first model, and of each row of the second.

    A form is joined to the row that it opens in each model. A row is joined to its namesake in the other model or, if
    it has none, to the form that spells its name.
    """
    forms, sizes = len(fates[0]), [len(vocabulary.words) for vocabulary in vocabularies]
    first_nodes, links = (forms, forms + sizes[0]), []
    for side, other in ((0, 1), (1, 0)):
        opening = np.flatnonzero(fates[side] >= 0)
        links.append([opening, first_nodes[side] + fates[side][opening]])
        namesakes = np.array([vocabularies[other].rows.get(word, -1) for word in vocabularies[side].words])
        partners = np.where(namesakes >= 0, first_nodes[other] + namesakes, name_forms[side])
        links.append([first_nodes[side] + np.arange(sizes[side]), partners])
    starts, ends = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(len(starts), np.bool_), (starts, ends)), shape=(forms + sum(sizes),) * 2)
    return np.split(connected_components(graph, directed=False)[1], first_nodes)
