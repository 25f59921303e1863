"""Truncated SVD by subspace iteration (Halko, Martinsson and Tropp 2011), with shifts (Feng and others 2024).

The first iterations only have to come near, so they use each row's strong cells alone: a third of the work.
"""

import functools
import operator

import numpy as np

from wordcompany.builder.reduce.products import BlockMatrix
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.instructions import TILE
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.sparse_rows import SparseRows

_ROUGH_ITERATIONS = 2  # the similarity sets score no lower than if these used every cell
_STRONG = 1.1  # times the root mean square of the row; tuned on the reference corpus
_OVERSAMPLING = 1.05  # a judgement, not tuned
_SHIFT = 0.5  # of the least eigenvalue so far; a judgement, not tuned
_NEGLIGIBLE = 1e-6  # of the largest eigenvalue; float32 resolves no less
_ROWS_AT_ONCE = 2048


def right_singular_vectors(
    matrix: BlockMatrix, dimensions: int, random: np.random.Generator, job: Job
) -> tuple[Array, Array]:
    """Return V and the singular values, largest first. There are fewer than asked for if the rank is lower."""
    width = min(-(-int(dimensions * _OVERSAMPLING + 1) // TILE) * TILE, matrix.height)
    return _orthonormal(matrix.transposed_times(_left_basis(matrix, width, random, job)), dimensions, _NEGLIGIBLE, job)


def _left_basis(matrix: BlockMatrix, width: int, random: np.random.Generator, job: Job) -> Array:
    basis, shift = np.empty((matrix.height, 0), np.float32), 0.0
    steps = [matrix.map(_strong_cells)] * _ROUGH_ITERATIONS + [matrix]
    for step in job.progress("Reducing", steps, steps):
        if missing := width - basis.shape[1]:  # at first, and if the strong cells alone have a low rank
            noise = random.standard_normal((matrix.height, missing), np.float32)
            noise /= matrix.height**0.5
            basis, shift = np.hstack([basis, noise]), 0.0
            del noise
        grown = step.gram_times(basis)
        basis *= shift
        grown -= basis
        basis, values = _orthonormal(grown, width, _NEGLIGIBLE**2, job)
        shift = _SHIFT * (float(values[-1:].sum()) + shift)
    return basis


def _strong_cells(block: SparseRows) -> SparseRows:
    lengths = np.diff(block.indptr)
    least = (_STRONG * block.norms() / np.sqrt(lengths.clip(1))).astype(np.float32)
    return block.where(np.abs(block.data) >= np.repeat(least, lengths))


def _orthonormal(matrix: Array, most: int, negligible: float, job: Job) -> tuple[Array, Array]:
    """Return the left singular vectors and values of a tall matrix, which is overwritten to save memory."""

    def gram_of(piece: Array) -> Array:
        wide = piece.astype(np.float64)
        return np.asarray(wide.T @ wide)

    def turn(piece: Array) -> None:
        piece[:, : len(kept)] = piece @ rotation

    pieces = np.array_split(matrix, len(matrix) // _ROWS_AT_ONCE + 1)
    squares, rotation = np.linalg.eigh(functools.reduce(operator.iadd, job.map(gram_of, pieces)))
    kept = np.flatnonzero(squares > negligible * squares[-1])[::-1][:most]
    values = np.sqrt(squares[kept])
    rotation = (rotation[:, kept] / values).astype(np.float32)
    list(job.map(turn, pieces))
    return matrix[:, : len(kept)], values
