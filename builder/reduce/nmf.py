"""Non-negative matrix factorisation, A = W H', by alternating coordinate descent (Cichocki and Phan 2009)."""

import numpy as np

from wordcompany.builder.reduce.products import BlockMatrix
from wordcompany.builder.runtime.job import Job
from wordcompany.numeric.kernel import Array, vector_kernel

# These are judgements, not tuned.
_ITERATIONS = 25
_SWEEPS, _FINAL_SWEEPS = 3, 15


def factorise(matrix: BlockMatrix, dimensions: int, random: np.random.Generator, job: Job) -> Array:
    """Return H, with columns of unit length, the weightiest first. Dimensions that die out are dropped."""

    def improve(factor: Array, targets: Array, other: Array) -> None:
        gram = other.T @ other
        pieces = zip(np.array_split(factor, job.workers), np.array_split(targets, job.workers), strict=True)
        list(job.map(lambda piece: _descend(*piece, gram, _SWEEPS), pieces))

    # Each dimension starts from one word, which converges far sooner than noise does.
    words = np.zeros((matrix.height, dimensions), np.float32)
    words[random.choice(matrix.height, dimensions, replace=False), range(dimensions)] = 1
    contexts = matrix.transposed_times(words)
    for _ in job.progress("Reducing", range(_ITERATIONS), range(_ITERATIONS)):
        improve(words, matrix.times(contexts), contexts)
        improve(contexts, matrix.transposed_times(words), words)
    lengths = np.linalg.norm(contexts, axis=0)
    weights = lengths * np.linalg.norm(words, axis=0)
    kept = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    return np.asarray(contexts[:, kept] / lengths[kept])


def loadings(products: Array, gram: Array) -> Array:
    """Return the rows of W that fit best, given A H and H' H."""
    words = np.zeros(products.shape, np.float32)
    _descend(words, np.ascontiguousarray(products), gram, _FINAL_SWEEPS)
    return words


@vector_kernel
def _descend(factor: Array, targets: Array, gram: Array, sweeps: int) -> None:
    """Improve each row of a factor in place, one dimension at a time, and keep every value at 0 or above."""
    for row in range(len(factor)):
        values = factor[row]
        for _ in range(sweeps):
            for dimension in range(len(values)):
                fitted = np.float32(0)
                for other in range(len(values)):
                    fitted += gram[dimension, other] * values[other]
                if gram[dimension, dimension] > 0:
                    step = (targets[row, dimension] - fitted) / gram[dimension, dimension]
                    values[dimension] = max(values[dimension] + step, np.float32(0))
