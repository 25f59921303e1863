"""The dense space: its axes are fitted on the frequent words, and then every word is placed in it."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from wordcompany.builder.count.findings import Findings
from wordcompany.builder.reduce import nmf, svd
from wordcompany.builder.reduce.features import Features
from wordcompany.builder.reduce.products import BlockMatrix, TiledMatrix
from wordcompany.builder.reduce.weighted_table import Weighted
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.resources import PROGRAM_BYTES
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.errors import SettingsError
from wordcompany.numeric.kernel import Array
from wordcompany.numeric.ranking import best
from wordcompany.numeric.sparse_rows import SparseRows
from wordcompany.settings import Settings
from wordcompany.spaces.dense import quantise, unit
from wordcompany.storage.members import Member
from wordcompany.storage.members.dense import NEAR, TOP_CONTEXTS, TOP_WEIGHTS
from wordcompany.storage.members.matrix import CONTEXT_ROWS
from wordcompany.storage.members.words import FREQUENCIES

# The shape of the space. These defaults were tuned with the similarity sets of docs/results.md in view.
_FITTED_WORDS = 20_000
_MOST_DIMENSIONS = {"svd": 640, "nmf": 128}
_DIMENSIONS_AT_A_MILLION, _DIMENSION_GROWTH, _DIMENSION_STEP = 126.5, 0.37, 16  # growth is a power of the tokens
_CONTEXT_SHARE = 0.35  # a word's vector as a context is added to its own (Levy, Goldberg and Dagan 2015)
# Singular values count for little, and least where there is data enough to trust the small ones.
_POWER, _POWER_IF_TRUSTED, _TRUSTED_DIMENSIONS = 0.3, 0.15, 300
_HALF_SAY_RANK, _HALF_SAY_GROWTH = 2_807, 0.45  # in a million tokens, and the power of their number

# The rest are judgements, not tuned.
_FEWEST_WORDS, _FEWEST_TOKENS = 200, 10_000
_WORDS_PER_DIMENSION = 4
_LISTED_CONTEXTS = 50
_BYTES_PER_FACTOR_CELL, _BYTES_PER_SQUARE_CELL = 4.4, 56
_FLOATS_AT_ONCE = 1 << 20


@dataclass
class Reduction:
    features: Features
    dimensions: int
    place: Callable[[SparseRows, int], Array]
    """Returns the vectors of some rows of features, given the number of the first."""
    members: dict[Member, Array] = field(default_factory=dict)

    def take_codes(self, job: Job) -> Iterator[tuple[Array, Array]]:
        """Yield each block's codes and scales. The axes are then let go, to make room for the neighbour lists."""
        yield from job.map(self._codes, range(len(self.features.cuts) - 1))
        del self.place

    def _codes(self, number: int) -> tuple[Array, Array]:
        block, first = self.features.block(number), self.features.cuts[number]
        step = _FLOATS_AT_ONCE // self.dimensions
        pieces = (self.place(block.rows(at, at + step), first + at) for at in range(0, block.height, step))
        codes, scales = zip(*map(quantise, pieces), strict=True)
        return np.concatenate(codes), np.concatenate(scales)


def reduce(findings: Findings, weighted: Weighted, settings: Settings, asked_for: bool, job: Job) -> Reduction | None:
    """Fit the axes of the dense space. Return None if the model is to have no such space."""
    if settings.reduce == "none":
        return None
    words, tokens = np.flatnonzero(~findings.is_term), findings.corpus.tokens
    if not asked_for and (len(words) < _FEWEST_WORDS or tokens < _FEWEST_TOKENS):
        job.note("The corpus is too small to gain from a dense space, so the model has only the sparse one.")
        return None
    if settings.reduce == "svd" and settings.context_type == "window" and NEAR not in findings.tables:
        job.note(
            "This model was counted without the table of adjacent words, which only the SVD uses, so its dense "
            "space is poorer than one built from the corpus."
        )
    features = Features(findings, weighted, settings, job)
    fitted = words[:_FITTED_WORDS]
    height = len(fitted)
    dimensions = min(settings.dimensions or _default_dimensions(tokens, len(words), settings.reduce), height)
    require_room(dimensions, job, rows=height + features.width, is_default=not settings.dimensions)
    say = np.zeros(features.cuts[-1], np.float32)
    say[fitted] = _say_in_axes(findings.members[FREQUENCIES][fitted], tokens)

    def fitted_rows(number: int) -> Stored[SparseRows]:
        own_say = say[slice(*features.cuts[number : number + 2])]
        block = features.block(number, own_say)
        return job.scratch.put(block._replace(indptr=np.append(0, block.indptr[1:][own_say > 0])))

    blocks = list(job.map(fitted_rows, range(bisect_right(features.cuts, fitted[-1]))))
    if not any(len(block.load().data) for block in blocks):
        raise SettingsError("every weight is 0, so nothing can be reduced: check --shift and --min-pair-count")
    random = np.random.default_rng(settings.seed)
    if settings.reduce == "nmf":
        reduction = _by_nmf(features, nmf.factorise(BlockMatrix(blocks, job), dimensions, random, job))
    else:
        axes = svd.right_singular_vectors(BlockMatrix(blocks, job), dimensions, random, job)
        reduction = _by_svd(features, *axes, findings.members[CONTEXT_ROWS][: features.main_width])
    if settings.dimensions and reduction.dimensions < settings.dimensions:
        job.note(f"The counts fill only {reduction.dimensions} dimensions, so the dense space has that many.")
    return reduction


def _say_in_axes(frequencies: Array, tokens: int) -> Array:
    """Return each word's weight in the fit of the axes. Rare words are noisy, and mostly names, so they weigh less."""
    rank_of_half_say = int(_HALF_SAY_RANK * (tokens / 1e6) ** _HALF_SAY_GROWTH)
    return np.asarray(frequencies / (frequencies + frequencies[min(rank_of_half_say, len(frequencies) - 1)]))


def _default_dimensions(tokens: int, words: int, method: str) -> int:
    """Return about 32 for 20,000 tokens, 128 for a million, 350 for 16 million and 640 for 80 million."""
    steps = _DIMENSIONS_AT_A_MILLION * (tokens / 1e6) ** _DIMENSION_GROWTH / _DIMENSION_STEP
    wanted = max(_DIMENSION_STEP * round(steps), _DIMENSION_STEP)
    return max(min(int(wanted), _MOST_DIMENSIONS[method], words // _WORDS_PER_DIMENSION), 2)


def require_room(dimensions: int, job: Job, *, rows: int | None = None, is_default: bool = False) -> None:
    """Refuse dimensions whose two factors and square matrices outgrow the budget. Without `rows`, assume few rows."""
    rows = rows or 2 * _WORDS_PER_DIMENSION * dimensions
    size = dimensions * (_BYTES_PER_FACTOR_CELL * rows + _BYTES_PER_SQUARE_CELL * dimensions)
    job.require(size, f"{dimensions} dimensions", beside=0 if is_default else PROGRAM_BYTES)


def _by_svd(features: Features, axes: Array, values: Array, context_rows: Array) -> Reduction:
    power = _POWER_IF_TRUSTED if len(values) >= _TRUSTED_DIMENSIONS else _POWER
    axes *= (values ** (power - 1)).astype(np.float32)
    tiled, singular_values = TiledMatrix(axes), values.astype(np.float32)

    def place(rows: SparseRows, first: int) -> Array:
        vectors = tiled.product_with(rows)
        columns = np.flatnonzero((context_rows >= first) & (context_rows < first + rows.height))
        words = context_rows[columns] - first
        as_contexts = unit(tiled.rows(columns) * singular_values)
        vectors[words] += _CONTEXT_SHARE * as_contexts * np.linalg.norm(vectors[words], axis=1, keepdims=True)
        return vectors

    return Reduction(features, len(values), place)


def _by_nmf(features: Features, axes: Array) -> Reduction:
    tiled, gram = TiledMatrix(axes), axes.T @ axes
    top = np.array([best(axis, _LISTED_CONTEXTS) for axis in axes.T], np.int32)
    members = {TOP_CONTEXTS: top, TOP_WEIGHTS: np.take_along_axis(axes.T, top, axis=1)}
    return Reduction(features, len(gram), lambda rows, _: nmf.loadings(tiled.product_with(rows), gram), members)
