import numpy as np
import pytest
import scipy.sparse

from wordcompany import BuildError
from wordcompany.builder.reduce import nmf, svd
from wordcompany.builder.reduce.products import BlockMatrix, TiledMatrix
from wordcompany.builder.runtime.job import Job
from wordcompany.builder.runtime.scratch import Stored
from wordcompany.numeric.sparse_rows import SparseRows


def as_rows(matrix):
    return SparseRows.from_scipy(scipy.sparse.csr_array(matrix.astype(np.float32)))


def in_blocks(matrix):
    rows = as_rows(matrix)
    return BlockMatrix([Stored(rows.rows(0, 7)), Stored(rows.rows(7, 7)), Stored(rows.rows(7, rows.height))], Job(2))


def test_tiled_products_agree_with_numpy():
    random = np.random.default_rng(0)
    matrix = random.random((120, 90)) * (random.random((120, 90)) < 0.5)
    tall, thin = random.random((120, 70), np.float32), random.random((90, 70), np.float32)
    np.testing.assert_allclose(in_blocks(matrix).gram_times(tall), matrix @ matrix.T @ tall, rtol=2e-3)
    np.testing.assert_allclose(TiledMatrix(-thin).product_with(as_rows(matrix)), matrix @ -thin, rtol=2e-3)
    np.testing.assert_allclose(TiledMatrix(thin).rows(np.array([89, 3])), thin[[89, 3]], rtol=2**-8)


def test_the_svd_agrees_with_numpy():
    random = np.random.default_rng(0)
    matrix = random.random((120, 8)) @ random.random((8, 90)) * (random.random((120, 90)) < 0.9)
    axes, values = svd.right_singular_vectors(in_blocks(matrix), 5, random, Job(2))
    _, exact_values, exact_axes = np.linalg.svd(matrix)
    np.testing.assert_allclose(values, exact_values[:5], rtol=2e-3)
    np.testing.assert_allclose(abs(np.diag(exact_axes[:5] @ axes)), 1, atol=0.01)


def test_the_svd_finds_no_more_axes_than_the_rank():
    random = np.random.default_rng(0)
    matrix = random.standard_normal((120, 3)) @ random.standard_normal((3, 90))
    assert len(svd.right_singular_vectors(in_blocks(matrix), 20, random, Job(2))[1]) == 3


def test_nmf_recovers_a_product_of_sparse_factors():
    random = np.random.default_rng(0)
    matrix = np.kron(np.eye(3), np.ones((20, 10))) * random.random((60, 1)) * random.random(30)
    axes = nmf.factorise(in_blocks(matrix), 12, random, Job(2))
    fitted = nmf.loadings((matrix @ axes).astype(np.float32), axes.T @ axes)
    assert min(axes.min(), fitted.min()) >= 0
    np.testing.assert_allclose(fitted @ axes.T, matrix, atol=0.02)


def test_dimensions_that_outgrow_the_budget_are_refused_at_once(build, tmp_path):
    with pytest.raises(BuildError, match="2000 dimensions would not fit"):
        build(tmp_path / "not read.txt", dimensions=2000, reduce="svd", memory="512MB")


def test_a_rebuild_says_when_it_lacks_the_adjacent_words(build, topical_text):
    sparse, dense = build(topical_text()), build(topical_text(), reduce="svd")
    assert "adjacent words" in build(sparse.path, defaults=True, dimensions=8).notes
    assert not build(dense.path, defaults=True, dimensions=8).notes
