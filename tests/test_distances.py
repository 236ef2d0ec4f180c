import numpy as np
import plain_clustering as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hscbench.distances import _products as products
from hscbench.distances import nearest_neighbours, neighbours, pairwise
from hscbench.distances.registry import METRICS
from hscbench.errors import InputError
from hscbench.support.memory import matrix_bytes, require_memory

every_metric = pytest.mark.parametrize("metric", METRICS)


def histograms(n, dimensions, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.random((n, dimensions)) * (rng.random((n, dimensions)) > 0.4)
    X[:, 0] += 0.01
    return X


@every_metric
@given(n=st.integers(1, 70), m=st.integers(1, 400), dimensions=st.integers(2, 200))
def test_any_shape_equals_the_peers(metric, n, m, dimensions):
    X, Y = histograms(n, dimensions), histograms(m, dimensions, seed=1)
    expected = np.nan_to_num(plain.distances(X, metric, Y))
    power = 2 if metric == "jensenshannon" else 1  # the root magnifies rounding near 0
    np.testing.assert_allclose(pairwise(X, metric, Y) ** power, expected**power, 1e-12, 1e-13)


@pytest.mark.parametrize("n", [700, 2100])
def test_l1_equals_scipy_to_the_last_bit(n):
    X = histograms(n, 101)
    assert np.array_equal(pairwise(X), plain.distances(X))


@every_metric
def test_the_matrix_is_symmetric_and_copies_are_at_exactly_zero(metric):
    X = histograms(700, 150)
    X[350:] = X[:350]
    D = pairwise(X, metric)
    assert np.array_equal(D, D.T)
    assert np.array_equal(D == 0, np.tile(np.eye(350, dtype=bool), (2, 2)))
    assert np.array_equal(D, pairwise(X, metric, X))


@every_metric
def test_one_thread_equals_two(metric, monkeypatch):
    X, results = histograms(1000, 20), []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append([pairwise(X, metric), *nearest_neighbours(X, 5, metric)])
    assert all(map(np.array_equal, *results, strict=True))


def test_cosine_of_keyword_lists_takes_one_root():
    X = np.random.default_rng(0).random((200, 30)) < 0.1
    X[:, 0] = True
    shared = X.astype(int) @ X.T
    expected = 1 - shared / np.sqrt(np.outer(X.sum(axis=1), X.sum(axis=1)))
    assert np.array_equal(pairwise(X, "cosine"), expected)


def test_under_cosine_a_zero_vector_is_at_0_from_another_and_1_from_the_rest():
    assert pairwise([[0, 0], [0, 0], [3, -4]], "cosine")[0].tolist() == [0, 0, 1]


@pytest.mark.parametrize("metric", ["chi2", "jensenshannon"])
def test_empty_bins_add_nothing_and_negative_values_are_refused(metric):
    X = np.array([[1.0, 2, 0], [0, 1, 3], [0, 0, 0], [0, 0, 0]])
    D = pairwise(X, metric)
    assert np.array_equal(D, pairwise(np.pad(X, ((0, 0), (2, 2))), metric))
    assert D[2, 3] == 0 < D[0, 2] < np.inf
    X[1, 0] = -1
    with pytest.raises(InputError, match="negative values in row 1"):
        pairwise(X, metric)


@every_metric
def test_bytes_do_not_wrap_around(metric):
    X = np.array([[0, 255], [255, 1], [200, 200]], np.uint8)
    np.testing.assert_allclose(pairwise(X, metric), plain.distances(X * 1.0, metric), atol=1e-15)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0, 1], [np.nan, 1]],), "NaN.* row 1"),
        (([[np.inf, 1], [0, 1]],), "infinity.* row 0"),
        (([[1e200, 1], [0, 1]], "euclidean"), "row 0"),
        (([1, 2, 3],), "one row for each image"),
        ((np.empty((0, 3)),), "one row for each image"),
        (([[1, 2], [3]],), "real numbers"),
        (([["a"], ["b"]],), "real numbers"),
        (([[1j], [2]],), "real numbers"),
        (([[1]], "manhatan"), "l1, euclidean, cosine, chi2, jensenshannon"),
        (([[1]], "l1", [[1, 2]]), "Y has 2"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        pairwise(*arguments)


@every_metric
@pytest.mark.parametrize("scale", [1, 1e-30, 1e30])
def test_neighbours_are_the_nearest_of_the_whole_matrix(metric, scale):
    X = histograms(1000, 33) * scale
    D = pairwise(X, metric)
    np.fill_diagonal(D, np.inf)
    indices, distances = nearest_neighbours(X, 12, metric)
    np.testing.assert_allclose(distances, np.sort(D)[:, :12], rtol=1e-5)
    np.testing.assert_allclose(distances, np.take_along_axis(D, indices, 1), rtol=1e-5)


@given(n=st.integers(2, 700), count=st.integers(1, 40))
def test_tied_neighbours_go_to_the_lower_index(n, count):
    X, count = np.random.default_rng(n).integers(0, 3, (n, 4)), min(count, n - 1)
    D = plain.distances(X)
    np.fill_diagonal(D, np.inf)
    indices, _ = nearest_neighbours(X, count)
    assert np.array_equal(indices, D.argsort(kind="stable")[:, :count])


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_matrices_from_inner_products_keep_every_promise(metric, offset, monkeypatch):
    X = histograms(700, 60) + offset
    X[350:] = X[:350]
    X[1], X[2] = X[0] + 1e-7, 0
    expected = pairwise(X, metric)
    monkeypatch.setattr(products, "FEWEST_ROWS", 100)
    results = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(D := pairwise(X, metric))
    assert np.array_equal(*results) and np.array_equal(D, D.T)
    np.testing.assert_allclose(D, expected, rtol=1e-11)
    np.testing.assert_allclose(pairwise(X[:550], metric, X[100:]), expected[:550, 100:], rtol=1e-11)


@every_metric
@given(n=st.integers(1, 400), m=st.integers(1, 100), count=st.integers(1, 30))
def test_queries_get_their_nearest_rows(metric, n, m, count):
    X, Y, count = histograms(n, 9), histograms(m, 9, seed=1), min(count, n)
    indices, distances = nearest_neighbours(X, count, metric, Y)
    D = pairwise(Y, metric, X)
    np.testing.assert_allclose(distances, np.sort(D)[:, :count], 1e-4, 1e-6)
    np.testing.assert_allclose(distances, np.take_along_axis(D, indices, 1), 1e-4, 1e-6)


@every_metric
@pytest.mark.parametrize("with_queries", [False, True])
def test_approximate_neighbours_are_mostly_true_on_any_threads(metric, with_queries, monkeypatch):
    monkeypatch.setattr(neighbours, "ALWAYS_EXACT", 100)
    X, results = histograms(3000, 6) + 0.01, []
    queries = X[:500] + 0.01 if with_queries else None
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(nearest_neighbours(X, 10, metric, queries, exact=False))
    np.testing.assert_equal(*results)
    indices, distances = results[0]
    furthest = nearest_neighbours(X, 10, metric, queries)[1][:, -1:]
    assert 0.95 < (distances <= furthest).mean() < 1
    D = pairwise(X if queries is None else queries, metric, X)
    np.testing.assert_allclose(distances, np.take_along_axis(D, indices, 1), 1e-4, 1e-6)


@pytest.mark.parametrize("X", [histograms(300, 4), np.ones((300, 4))], ids=["distinct", "copies"])
def test_approximate_lists_are_full_though_cells_are_small(X, monkeypatch):
    monkeypatch.setattr(neighbours, "ALWAYS_EXACT", 100)
    indices, _ = nearest_neighbours(X, 299, exact=False)
    assert all({i, *listed} == set(range(300)) for i, listed in enumerate(indices))


@pytest.mark.parametrize("count", [0, 3, 1.5])
def test_an_impossible_count_of_neighbours_is_refused(count):
    with pytest.raises(InputError, match="from 1 to 2 neighbours"):
        nearest_neighbours(np.eye(3), count)


def test_a_matrix_past_the_limit_is_refused_but_neighbours_are_not(monkeypatch):
    monkeypatch.setenv("HSCBENCH_MEMORY_GB", "0.001")
    X = histograms(500, 3)
    assert matrix_bytes(500, 1) == 2_000_000
    with pytest.raises(InputError, match=r"0\.002 GB for 500 images.*hsc_plus and kmeans"):
        pairwise(X)
    assert nearest_neighbours(X, 3)[0].shape == (500, 3)


def test_the_machine_limits_memory_whatever_the_setting(monkeypatch):
    monkeypatch.setenv("HSCBENCH_MEMORY_GB", "1e12")
    with pytest.raises(InputError, match="past the limit"):
        require_memory(10**7, 1, "spectral")


@pytest.mark.parametrize("setting", ["lots", "0", "-1", "nan"])
def test_a_senseless_memory_limit_is_named(setting, monkeypatch):
    monkeypatch.setenv("HSCBENCH_MEMORY_GB", setting)
    with pytest.raises(InputError, match="HSCBENCH_MEMORY_GB must be a positive number"):
        require_memory(10, 1, "spectral")
