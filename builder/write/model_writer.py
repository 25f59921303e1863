"""Writes the model file, a block at a time."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import IO

import numpy as np

from wordcompany.builder.count.findings import Findings
from wordcompany.builder.reduce.embedding import Reduction
from wordcompany.builder.reduce.neighbours.lists import list_neighbours, rows_that_fit
from wordcompany.builder.reduce.weighted_table import Weighted
from wordcompany.builder.runtime.block_table import Table
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.long_array import LongArray
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows, index_type
from wordcompany.settings import Settings
from wordcompany.spaces.candidates import are_candidates
from wordcompany.storage.archive import ArchiveWriter
from wordcompany.storage.members import TableMembers, dense, matrix, words
from wordcompany.storage.model_file import Metadata
from wordcompany.storage.stored_table import LARGEST_BYTE
from wordcompany.text.word_classes import WordClass

# A smaller table would save too little to be worth unpacking. The size is a judgement, not tuned.
_FEWEST_PACKED_CELLS = 1 << 22


def write_model(
    file: IO[bytes], findings: Findings, weighted: Weighted, reduction: Reduction | None, settings: Settings, job: Job
) -> int:
    """Write a whole model to a file, and return its number of pairs."""
    built_at = datetime.now(UTC).isoformat(timespec="seconds")
    metadata = Metadata(
        built_by=f"wordcompany {version('wordcompany')}", built_at=built_at, settings=settings, corpus=findings.corpus
    )
    norms: list[Array] = []

    def weigh(block: SparseRows, rows: slice) -> tuple[Array, Array]:
        weights = weighted.weigh(block, rows)
        return weights.data, weights.norms()

    def weights() -> Iterator[Array]:
        for data, block_norms in job.progress("Writing", findings.counts.each(weigh, job), findings.counts.blocks):
            norms.append(block_norms)
            yield data

    with ArchiveWriter(file) as archive:
        archive.add(matrix.METADATA, np.frombuffer(metadata.model_dump_json().encode(), np.uint8))
        archive.add(matrix.SCIPY_FORMAT, np.array(b"csr"))  # for scipy.sparse.load_npz
        pairs = _write_table(archive, matrix.COUNTS, findings.counts, job)
        archive.add_blocks(matrix.WEIGHTS, np.float32, (pairs,), weights())
        archive.add(matrix.NORMS, np.concatenate(norms))
        for stored, table in findings.tables.items():
            _write_table(archive, stored, table, job)
        for member, array in findings.members.items():
            archive.add_blocks(
                member, array.dtype, array.shape, array.blocks() if isinstance(array, LongArray) else [array]
            )
        if reduction:
            _write_dense(archive, findings, reduction, job)
    return pairs


def _write_dense(archive: ArchiveWriter, findings: Findings, reduction: Reduction, job: Job) -> None:
    cuts, width = findings.counts.cuts, reduction.dimensions
    is_candidate, term_words = _who_may_be_listed(findings)
    listed = rows_that_fit(is_candidate, width, job)
    kept_codes, scales = np.empty((listed, width), np.int8), np.empty(cuts[-1], np.float32)

    def codes() -> Iterator[Array]:
        placed = reduction.take_codes(job)
        for number, (block_codes, block_scales) in enumerate(job.progress("Placing words", placed, cuts[1:])):
            rows = slice(*cuts[number : number + 2])
            kept_codes[rows], scales[rows] = block_codes[: len(kept_codes[rows])], block_scales
            yield block_codes

    archive.add_blocks(dense.VECTORS, np.int8, (cuts[-1], width), codes())
    archive.add(dense.SCALES, scales)
    for member, array in reduction.members.items():
        archive.add(member, array)
    if listed:
        lists = list_neighbours(kept_codes, scales[:listed], is_candidate[:listed], term_words, job)
        archive.add(dense.NEAREST_CANDIDATES, lists[0])
        if listed == cuts[-1]:
            archive.add(dense.NEAREST_ROWS, lists[1])


def _who_may_be_listed(findings: Findings) -> tuple[Array, tuple[Array, Array]]:
    """Return which rows a search takes in by default, and the words that each term contains."""
    members, size = findings.members, findings.counts.cuts[-1]
    is_name = members.get(words.CLASSES, np.zeros(size)) == WordClass.PROPN
    offsets = members.get(words.TERM_OFFSETS, np.zeros(size + 1))
    term_words = offsets.astype(np.int64), members.get(words.TERM_WORDS, np.empty(0)).astype(np.int32)
    return are_candidates(members[words.FREQUENCIES], is_name, findings.is_term), term_words


def _write_table(archive: ArchiveWriter, stored: TableMembers, table: Table, job: Job) -> int:
    def survey(block: SparseRows, rows: slice) -> tuple[Array, Array, Array]:
        large_cells = np.flatnonzero(block.data > LARGEST_BYTE)
        return np.diff(block.indptr), large_cells, block.data[large_cells]

    lengths, large_cells, large_counts = zip(*table.each(survey, job), strict=True)
    indptr = np.append(0, np.cumsum(np.concatenate(lengths)))
    cells = int(indptr[-1])
    archive.add(stored.shape, np.array([len(indptr) - 1, table.width], np.int64))
    archive.add(stored.indptr, indptr)
    archive.add_blocks(
        stored.indices, index_type(table.width), (cells,), table.each(lambda block, _: block.indices, job)
    )
    large = np.concatenate(large_counts)
    count_type = np.uint64 if large.max(initial=0) >= 2**32 else np.uint32
    if cells < _FEWEST_PACKED_CELLS:
        archive.add_blocks(stored.counts, count_type, (cells,), (block.data for block in table))
        return cells
    small = table.each(lambda block, _: block.data.clip(0, LARGEST_BYTE).astype(np.uint8), job)
    archive.add_blocks(stored.small_counts, np.uint8, (cells,), small)
    firsts = indptr[list(table.cuts[:-1])]
    archive.add(
        stored.large_cells, np.concatenate([block + first for block, first in zip(large_cells, firsts, strict=True)])
    )
    archive.add(stored.large_counts, large.astype(count_type))
    return cells
