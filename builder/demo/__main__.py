"""Remakes what ships from the reference corpus, the demo and general frequencies: python -m builder.demo CORPUS..."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from wordcompany.builder import build
from wordcompany.builder.count.concordance.excerpt import excerpt
from wordcompany.builder.demo import PACKED
from wordcompany.builder.demo.packing import pack
from wordcompany.builder.reduce.neighbours.lists import list_neighbours
from wordcompany.builder.runtime.job import Job
from wordcompany.model import Model
from wordcompany.numeric.kernel import Array
from wordcompany.storage.members import Member, TableMembers, dense, matrix, patterns, sketch, text, words
from wordcompany.terms.reference import SHIPPED, Reference

CREDIT = "Counted from Simple English and English Wikipedia. Text by Wikipedia's contributors, CC BY-SA 3.0."
# These sizes and floors are judgements that keep the packed file small. They were not tuned on a test set.
_SIZES: dict[str, Any] = {"max_words": 20_000, "contexts": 6_000, "dimensions": 300}
_RAREST_KEPT = {matrix.COUNTS: 11, patterns.COORDINATION: 2, sketch.LINKS: 16}
_GRIM = "torture rape murder kill massacre slaughter suicide abuse corpse sex sexual pornography"  # teachers show it
_CODE_STEP = 9  # vectors on a coarser grid compress better, and their cosines move by less than .01


def remake(inputs: list[str], path: Path) -> None:
    build(inputs, path, patterns=False, reduce="none", contexts=1, progress=True)
    model = Model.load(path)
    Reference.of(model.vocabulary, model.file.metadata.corpus.tokens).save(SHIPPED / "en.npz")
    build(inputs, path, examples="all", credit=CREDIT, progress=True, **_SIZES)
    pack(cut_down(Model.load(path)), PACKED)
    print(f"Wrote {PACKED} ({PACKED.stat().st_size / 1e6:.1f} MB).")


def cut_down(model: Model) -> dict[Member, Array]:
    """Return the model's arrays without its rare counts and most of its text. The vectors still reflect all counts."""
    file, shunned = model.file, [row for word in _GRIM.split() if (row := model.vocabulary.find(word)) >= 0]
    arrays = {member: file.member(member) for member in file.members()} | excerpt(file, _listed_links(model), shunned)
    arrays |= _coarse_space(model)
    for stored in (matrix.COUNTS, *file.tables()):
        for member in _members_of(stored):
            arrays.pop(member, None)
        if stored is not dense.NEAR:
            table = file.table(stored)
            arrays |= stored.arrays_of(table.where(table.data >= _RAREST_KEPT.get(stored, 1)))

    del arrays[words.ROWLESS_HASHES], arrays[words.ROWLESS_COUNTS]  # large, and of use only in comparisons
    del arrays[text.LEMMAS], arrays[text.CLASSES]  # only a whole text can be searched
    hashes, rows = arrays[words.FORM_HASHES], arrays[words.FORM_ROWS]
    hashes = np.where(rows < 0, hashes & np.uint64(words.SHORT_HASH), hashes)
    order = np.argsort(hashes, kind="stable")
    changes = {"examples": 1, "min_pair_count": _RAREST_KEPT[matrix.COUNTS]}
    metadata = file.metadata.model_copy(update={"settings": file.metadata.settings.model_copy(update=changes)})
    return arrays | {
        words.FORM_HASHES: hashes[order],
        words.FORM_ROWS: rows[order],
        matrix.METADATA: np.frombuffer(metadata.model_dump_json().encode(), np.uint8),
    }


def _coarse_space(model: Model) -> dict[Member, Array]:
    """Round the dense vectors to a coarser grid, and list their neighbours again."""
    steps = np.rint(model.file.array(dense.VECTORS) / _CODE_STEP)
    codes, lengths = (steps * _CODE_STEP).astype(np.int8), np.linalg.norm(steps, axis=1) * _CODE_STEP
    scales = ((lengths > 0) / lengths.clip(1)).astype(np.float32)
    lists = list_neighbours(
        codes, scales, model.default_space.candidates.is_default, model.vocabulary.term_words, Job()
    )
    return {
        dense.VECTORS: codes,
        dense.SCALES: scales,
        dense.NEAREST_CANDIDATES: lists[0],
        dense.NEAREST_ROWS: lists[1],
    }


def _listed_links(model: Model) -> list[tuple[int, int]]:
    """Return the rows of each hyponym and hypernym that a default answer shows with evidence."""
    rows = model.key_to_index
    answers = (model.hypernyms(word) for word in model if word in model)
    return [(rows[answer.word], rows[each.word]) for answer in answers for each in answer.results if each.evidence]


def _members_of(stored: TableMembers) -> list[Member]:
    return [member for member in vars(stored).values() if isinstance(member, Member) and not member.kept]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        remake(sys.argv[1:], Path(folder, "model.npz"))
