"""Cosines in the dense space, for the kernels that gather is-a evidence."""

from typing import NamedTuple

import numpy as np

from wordcompany.numeric.instructions import CACHE_LINE, prefetch
from wordcompany.numeric.kernel import Array, Integer, borrowing_kernel, vector_kernel

_USUAL_COSINE = 0.3  # stands in where there is no dense space. It is a judgement, not tuned


class Vectors(NamedTuple):
    """A row's unit vector is its codes times its scale. Without a dense space, the codes have no columns."""

    codes: Array
    scales: Array


@borrowing_kernel
def fetch_vectors(vectors: Vectors, rows: Array) -> None:
    """Send for some rows' vectors all at once, since they lie far apart in memory."""
    codes, scales = vectors
    for row in rows:
        prefetch(scales, row)
        for byte in range(row * codes.shape[1], (row + 1) * codes.shape[1], CACHE_LINE):
            prefetch(codes, byte)


@vector_kernel
def cosine_of_rows(vectors: Vectors, first: Integer, second: Integer) -> float:
    codes, scales = vectors
    product = np.int32(0)
    for dimension in range(codes.shape[1]):
        product = np.int32(product + np.int32(np.int16(codes[first, dimension]) * np.int16(codes[second, dimension])))
    return float(np.float64(product) * scales[first] * scales[second]) if codes.shape[1] else _USUAL_COSINE


@vector_kernel
def blend_rows(vectors: Vectors, rows: Array, weights: Array) -> Array:
    """Return the weighted sum of some rows' vectors, at unit length."""
    codes, scales = vectors
    blend, squares = np.zeros(codes.shape[1], np.float32), np.float32(1e-12)
    for at in range(len(rows)):
        row, weight = rows[at], np.float32(weights[at] * scales[rows[at]])
        for dimension in range(len(blend)):
            blend[dimension] += weight * np.float32(codes[row, dimension])
    for dimension in range(len(blend)):
        squares += blend[dimension] * blend[dimension]
    scale = np.float32(1 / np.sqrt(squares))
    for dimension in range(len(blend)):
        blend[dimension] *= scale
    return blend


@vector_kernel
def cosine_with_blend(vectors: Vectors, blend: Array, row: Integer) -> float:
    codes, scales = vectors
    product = np.float32(0)
    for dimension in range(len(blend)):
        product += blend[dimension] * np.float32(codes[row, dimension])
    return float(np.float64(product) * scales[row])
