"""Scans 8-bit rows for those with the highest products with some 16-bit queries: the heart of a dense search."""

import numpy as np

from wordcompany.numeric.instructions import CACHE_LINE, SCAN_LANES, four_products, prefetch
from wordcompany.numeric.kernel import Array, kernel
from wordcompany.numeric.ranking import admit

_ROWS_AHEAD = 6  # how far ahead rows are prefetched; a judgement, not tuned


@kernel
def scan(codes: Array, scales: Array, rows: Array, queries: Array, merits: Array, places: Array) -> None:
    """Fill each query's heap with the best of some rows, by product times scale, in one pass."""
    queries = queries.copy()  # Numba aligns its own arrays for vector loads
    products, width = np.empty(len(queries), np.int32), codes.shape[1]
    in_fours = len(queries) - len(queries) % 4
    for place in range(len(rows)):
        row, coming = rows[place], rows[min(place + _ROWS_AHEAD, len(rows) - 1)]
        for line in range(0, width, CACHE_LINE):
            prefetch(codes, coming * width + line)
        for at in range(0, in_fours, 4):
            products[at], products[at + 1], products[at + 2], products[at + 3] = four_products(codes, row, queries, at)
        for leftover in range(width - width % SCAN_LANES, width):
            for query in range(in_fours):
                products[query] += codes[row, leftover] * queries[query, leftover]
        for query in range(in_fours, len(queries)):
            product = np.int32(0)
            for column in range(np.uint64(width)):
                product = np.int32(product + np.int32(codes[row, column]) * np.int32(queries[query, column]))
            products[query] = product
        for query in range(len(queries)):
            merit = np.float64(products[query]) * scales[row]
            if merit > merits[query, 0] and scales[row] != 0:
                admit(merits[query], places[query], merit, row)
