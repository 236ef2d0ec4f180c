import numpy as np
import plain_clustering as plain
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_circles, make_moons

from hscbench import HSC, NJW, ShiMalik, pairwise
from hscbench.clustering import _triangle as triangle
from hscbench.clustering.affinity import AffinityMatrix, affinity, block_measure
from hscbench.clustering.spectral import _eigen as eigen
from hscbench.clustering.spectral.sigma import DISTANCE_RULES, RULES, choose_sigma
from hscbench.errors import InputError

every_method = pytest.mark.parametrize("method", [ShiMalik, HSC, NJW])


def with_copies(X):
    return np.vstack([X, X[:20], X[:5]])


def graph_of(X, sigma, metric="l1"):
    return AffinityMatrix(pairwise(X, metric), sigma, np.arange(len(X)), np.ones(len(X)))


@pytest.mark.parametrize("copies", [False, True])
@pytest.mark.parametrize(
    "options",
    [{}, {"sigma": 2.0}, {"sigma": "local"}, {"sigma": "geometric"}, {"cut": "zero"},
     {"cut": "median"}, {"laplacian": "unnormalized", "sigma": 2.0}],
    ids=str,
)  # fmt: skip
def test_shi_malik_equals_the_plain_version(options, copies):
    X = with_copies(plain.blobs(260)) if copies else plain.blobs(260, seed=1)
    labels = ShiMalik(6, **options).fit_predict(X)
    assert plain.partition(labels) == plain.partition(plain.shi_malik(X, 6, **options))


@pytest.mark.parametrize(
    "options",
    [{}, {"threshold": 0.4}, {"threshold": 0.4, "weighted": True}, {"linkage": "single"},
     {"linkage": "complete", "sigma": "local"}, {"linkage": "average", "threshold": 0.6},
     {"threshold": 0.5, "cut": "zero", "laplacian": "unnormalized", "sigma": 3.0}],
    ids=str,
)  # fmt: skip
def test_hsc_equals_the_plain_version(options):
    X = with_copies(plain.blobs(70))
    labels, rounds = plain.hsc(X, 7, **options)
    fitted = HSC(7, **options).fit(X)
    assert fitted.groups_ == rounds
    assert plain.partition(fitted.labels_) == plain.partition(labels)


@pytest.mark.parametrize("n", [60, 500])
@pytest.mark.parametrize("sigma", ["nearest", "local"])
def test_njw_equals_the_plain_version(sigma, n):
    X = with_copies(plain.blobs(n, dimensions=12, centres=4))
    D = plain.distances(X)
    values, vectors = plain.njw_eigenpairs(D, plain.widths(D, sigma, 12), 4)
    fitted = NJW(4, sigma=sigma).fit(X)
    vectors *= np.sign((vectors * fitted.eigenvectors_).sum(axis=0))
    embedding = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    np.testing.assert_allclose(fitted.eigenvalues_, values, atol=1e-12)
    np.testing.assert_allclose(fitted.eigenvectors_, vectors, atol=1e-7)
    np.testing.assert_allclose(fitted.embedding_, embedding, atol=1e-6)
    labels = KMeans(4, n_init=10, random_state=0).fit_predict(embedding)
    assert plain.partition(fitted.labels_) == plain.partition(labels)


@pytest.mark.parametrize("metric", ["l1", "euclidean"])
@pytest.mark.parametrize("sigma", ["local", "distortion"])
@pytest.mark.parametrize("shape", ["rings", "moons"])
def test_njw_separates_rings_and_moons(shape, sigma, metric):
    if shape == "rings":
        X, truth = make_circles(400, noise=0.04, factor=0.5, random_state=0)
    else:
        X, truth = make_moons(400, noise=0.05, random_state=0)
    assert plain.partition(NJW(2, metric, sigma).fit_predict(X)) == plain.partition(truth)


def test_the_rules_on_points_of_a_line():
    D = pairwise([[0], [0], [1], [3], [7]])
    assert choose_sigma(0.3, D, 1) == 0.3
    assert choose_sigma("nearest", D, 1) == pytest.approx((1 + 1 + 1 + 2 + 4) / 5)
    assert choose_sigma("geometric", D, 2) == pytest.approx(7 / 5**0.5)
    assert choose_sigma("local", D, 1).tolist() == [7, 7, 6, 4, 7]
    assert choose_sigma("local", pairwise(np.arange(20)[:, None]), 1)[[0, 10]].tolist() == [7, 4]


def test_mode_is_the_first_high_peak_and_not_the_tallest():
    # The corners of three far simplices: sides of 2, and one closer pair that is no high peak.
    X = np.hstack([np.eye(60), 20 * np.repeat(np.eye(3), 20, axis=0)])
    X[1] = X[0] + 1e-3 * np.eye(63)[1]
    assert choose_sigma("mode", pairwise(X), 63) == pytest.approx(2, abs=42 / 50 / 2)


def test_affinity_and_its_block_measure():
    D = pairwise(np.vstack([plain.blobs(40), plain.blobs(40) + 4]))
    for sigma in (1.5, choose_sigma("local", D, 4)):
        widths = sigma if np.ndim(sigma) else plain.widths(D, sigma, 4)
        np.testing.assert_allclose(affinity(D, sigma), plain.affinity(D, widths), 1e-12)
    W = np.array([[0, 4, 3], [4, 0, 0], [3, 0, 0]])
    assert block_measure(W, ["a", "a", "b"]) == pytest.approx(3 / 4)
    with pytest.raises(InputError, match="sigma must be a positive number"):
        affinity(D, 0)


@pytest.mark.parametrize(
    ("method", "rule"),
    [(m, r) for m in (ShiMalik, HSC) for r in DISTANCE_RULES] + [(NJW, r) for r in RULES],
)
def test_the_unit_of_the_features_does_not_matter(method, rule):
    X = plain.blobs(150)
    small, large = (method(4, sigma=rule).fit(X * scale) for scale in (1, 1000))
    assert np.array_equal(small.labels_, large.labels_)
    assert large.sigma_ == pytest.approx(1000 * small.sigma_)


@every_method
@pytest.mark.parametrize(("k", "labels"), [(2, [0, 0, 1, 1, 1, 1]), (3, [0, 0, 1, 1, 2, 2])])
def test_components_are_kept_whole(method, k, labels):
    X = np.array([0, 0.1, 100, 100.1, 200, 200.1])[:, None]
    assert method(k, sigma=1).fit_predict(X).tolist() == labels


@every_method
def test_an_outlier_whose_affinities_underflow_is_a_cluster_for_every_seed(method):
    X = np.vstack([plain.blobs(120), plain.blobs(120, seed=1) + 6, np.full(4, 1e4)])
    for seed in range(3):
        seeded = {"random_state": seed} if method is NJW else {}
        labels = method(3, sigma=2, **seeded).fit_predict(X)
        assert np.array_equal(labels, np.repeat([0, 1, 2], [120, 120, 1]))


@pytest.mark.parametrize("half", [20, 150])
@every_method
def test_outliers_with_a_tiny_degree_follow_their_neighbours(method, half):
    line = np.linspace(0, 2, half)
    X = np.concatenate([[-45, -20], line, line + 6, [28, 53]])[:, None]
    assert np.array_equal(method(2, sigma=1).fit_predict(X), np.arange(len(X)) > half + 1)


def test_a_graph_that_is_nearly_in_pieces_is_cut_at_its_weakest_link():
    line = np.linspace(0, 1, 80)
    X = np.concatenate([line, line + 7, line + 14.3])[:, None]
    assert not graph_of(X, 1.0).components().any()
    assert np.array_equal(ShiMalik(2, sigma=1).fit_predict(X), np.arange(240) >= 160)


def test_repeated_eigenvalues_are_all_found():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    X = np.column_stack([np.cos(angles), np.sin(angles)])
    D = pairwise(X, "euclidean")
    expected, _ = plain.njw_eigenpairs(D, plain.widths(D, 0.5, 2), 5)
    np.testing.assert_allclose(NJW(5, "euclidean", 0.5).fit(X).eigenvalues_, expected, atol=1e-12)


@pytest.mark.parametrize("fault", ["gives up", "wrong vector", "skips one"])
def test_a_failing_eigensolver_never_gives_a_wrong_vector(fault, monkeypatch):
    graph, lanczos = graph_of(plain.blobs(300), 2.0), eigen._lanczos
    expected = eigen.smoothest(graph, graph.components(), 4)

    def faulty(apply, known, wanted, tolerance):
        if wanted == 1:
            return lanczos(apply, known, wanted, tolerance)
        values, vectors = lanczos(apply, known, wanted + 1, tolerance)
        return {
            "gives up": None,
            "wrong vector": (values[:-1], vectors[:-1] + 1e-3 * vectors[-1]),
            "skips one": (values[1:], vectors[1:]),
        }[fault]

    monkeypatch.setattr(eigen, "_lanczos", faulty)
    values, vectors = eigen.smoothest(graph, graph.components(), 4)
    np.testing.assert_allclose(values, expected[0], atol=1e-12)
    np.testing.assert_allclose(vectors, expected[1], atol=1e-8)


def test_a_well_behaved_graph_needs_no_dense_solver(monkeypatch):
    monkeypatch.setattr(eigen, "_solve_densely", None)
    assert NJW(5).fit(plain.blobs(600, dimensions=20)).eigenvalues_.shape == (5,)


def test_a_graph_in_many_strips_is_the_same_graph(monkeypatch):
    monkeypatch.setattr(triangle, "STRIP_ENTRIES", 1000)
    X = plain.blobs(203)
    W, graph = plain.affinity(pairwise(X), np.full(203, 2**0.5)), graph_of(X, 1.0)
    assert len(triangle.strips(203)) > 10
    np.testing.assert_allclose(graph.spread(X[:, 0]), W @ X[:, 0], 1e-12)
    order = X[:, 0].argsort()
    cuts = [W[np.ix_(order[:t], order[t:])].sum() for t in range(1, 204)]
    np.testing.assert_allclose(graph.cut_changes(order).cumsum(), cuts, atol=1e-10)
