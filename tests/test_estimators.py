"""One contract for the paper's estimators."""

import tracemalloc

import numpy as np
import plain_clustering as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from hscbench import HSC, LBG, NJW, Agglomerative, ShiMalik, describe, pairwise, read_image
from hscbench.clustering import _triangle as triangle
from hscbench.clustering.registry import ALGORITHMS
from hscbench.clustering.spectral import njw
from hscbench.clustering.spectral.sigma import choose_sigma
from hscbench.distances.registry import METRICS
from hscbench.errors import InputError, TooFewImages
from hscbench.support.memory import matrix_bytes

DENSE = {"hierarchical": Agglomerative, "spectral": ShiMalik, "hsc": HSC, "njw": NJW}
METHODS = [*DENSE.values(), LBG]
every_method = pytest.mark.parametrize("method", METHODS)
every_dense_method = pytest.mark.parametrize("method", DENSE.values())


@parametrize_with_checks([method() for method in METHODS])
def test_scikit_learns_checks(estimator, check, array_api):
    check(estimator)


@every_method
@given(
    X=arrays(np.uint8, st.tuples(st.integers(1, 20), st.integers(1, 3)),
             elements=st.sampled_from([0, 1, 2, 3, 100, 255]), fill=st.nothing()),
    k=st.integers(1, 8),
)  # fmt: skip
def test_any_input_gives_k_clusters_that_keep_copies_together_or_a_message(method, X, k):
    _, first, copy_of = np.unique(X, axis=0, return_index=True, return_inverse=True)
    if k > len(first):
        with pytest.raises(TooFewImages, match=f"Cannot make {k} clusters"):
            method(k).fit(X)
        return
    labels = method(k).fit_predict(X)
    assert list(dict.fromkeys(labels)) == list(range(k))
    assert np.array_equal(labels, labels[first[copy_of]])
    assert np.array_equal(labels, method(k).fit_predict(X.astype(float)))


@every_method
def test_two_vectors_with_three_copies_each(method):
    X = [[0.1, 0.7], [0.3, 0.2]] * 3
    assert method(2).fit_predict(X).tolist() == [0, 1] * 3
    with pytest.raises(TooFewImages, match="3 clusters of 2 distinct vectors"):
        method(3).fit(X)
    with pytest.raises(TooFewImages, match="7 clusters of 6 images"):
        method(7).fit(X)


@pytest.mark.parametrize("method", [ShiMalik, HSC, NJW])
def test_vectors_that_the_metric_cannot_tell_apart_are_copies(method):
    with pytest.raises(TooFewImages, match="3 clusters of 2 distinct vectors"):
        method(3, metric="cosine").fit([[1, 0], [2, 0], [0, 1], [0, 4]])


@every_method
@pytest.mark.parametrize("k", [1, 30])
def test_one_cluster_and_one_for_each_image(method, k):
    assert len(set(method(k).fit_predict(plain.blobs(30)))) == k


@every_method
def test_the_order_of_the_rows_does_not_matter(method):
    X = plain.blobs(300, dimensions=10)
    order = np.random.default_rng(0).permutation(len(X))
    shuffled = method(5).fit_predict(X[order])
    assert plain.partition(shuffled) == plain.partition(method(5).fit_predict(X)[order])


@every_method
def test_one_thread_equals_two_to_the_last_bit(method, monkeypatch):
    monkeypatch.setattr(triangle, "STRIP_ENTRIES", 50_000)
    monkeypatch.setattr(njw, "THREADED_FROM", 0)
    X, results = plain.blobs(900, dimensions=30), []
    for threads in (1, 2):
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        with threadpool_limits(threads):
            results.append(vars(method(8).fit(X)))
    np.testing.assert_equal(*results)


@every_dense_method
@pytest.mark.parametrize("metric", METRICS)
def test_a_given_matrix_gives_the_same_labels_and_is_left_alone(method, metric):
    X = plain.blobs()
    D = pairwise(X, metric)
    labels = method(4, metric=metric).fit_predict(X)
    for writeable in (True, False):
        D.flags.writeable = writeable
        assert np.array_equal(method(4, metric=metric).fit_predict(X, distances=D), labels)
    assert np.array_equal(D, pairwise(X, metric))
    assert np.array_equal(X, plain.blobs())


@every_dense_method
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda D: D[1:], "shape"),
        (lambda D: D * np.nan, "NaN"),
        (lambda D: -D, "negative"),
        (lambda D: np.exp(-D), "zeros on its diagonal"),
        (np.triu, "symmetric"),
    ],
)
def test_a_matrix_that_holds_no_distances_is_refused(method, spoil, message):
    X = plain.blobs(10)
    with pytest.raises(InputError, match=message):
        method(2).fit(X, distances=spoil(pairwise(X)))


@every_method
def test_a_nan_names_its_row(method):
    X = plain.blobs(10)
    X[7, 1] = np.nan
    with pytest.raises(InputError, match=r"NaN.* row 7"):
        method(2).fit(X)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        *((method(k), "n_clusters") for method in METHODS for k in (0, 2.5, "3", None)),
        *((method(metric="l3"), "l1, euclidean") for method in DENSE.values()),
        (Agglomerative(linkage="median"), "single, complete"),
        (Agglomerative(linkage="ward"), "needs the metric euclidean"),
        (Agglomerative(threshold=-1), "threshold"),
        (Agglomerative(constraint=np.nan), "constraint"),
        (ShiMalik(sigma="distortion"), "nearest, mode, geometric, local"),
        (ShiMalik(sigma=0), "positive number"),
        (ShiMalik(cut="mean"), "ncut, zero, median"),
        (HSC(laplacian="signless"), "normalized, unnormalized"),
        (HSC(threshold=None), "threshold"),
        (HSC(weighted="false"), "true or false"),
        (NJW(sigma="best"), "distortion"),
    ],
    ids=str,
)
def test_a_bad_parameter_is_named_with_the_valid_ones(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit(plain.blobs(10))


@pytest.mark.parametrize("name", DENSE)
def test_100000_images_are_refused_before_allocating(name, monkeypatch):
    needed = 80 * ALGORITHMS[name].matrices
    monkeypatch.setenv("HSCBENCH_MEMORY_GB", "4")
    with pytest.raises(InputError, match=rf"needs {needed:g} GB for 100,000 images.*hsc_plus"):
        DENSE[name](10).fit(plain.blobs(100_000))


@pytest.mark.parametrize("name", DENSE)
def test_the_catalogue_states_the_peak_memory(name):
    X, estimator = plain.blobs(2000, dimensions=20), DENSE[name](5)
    estimator.fit(X[:300])
    tracemalloc.start()
    try:
        estimator.fit(X)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak == pytest.approx(matrix_bytes(len(X), ALGORITHMS[name].matrices), rel=0.1)


def test_the_papers_methods_on_wang(real_data):
    photos = (real_data / "data" / "wang" / f"{number}.jpg" for number in range(1000))
    X = np.stack([describe(read_image(path), "ehd") for path in photos])
    fitted = [method(10).fit(X) for method in (Agglomerative, ShiMalik, HSC)]
    sizes = sorted(np.bincount(fitted[0].labels_), reverse=True)
    assert sizes == [769, 215, 6, 3, 2, 1, 1, 1, 1, 1]
    scores = [rand_score(np.arange(1000) // 100, each.labels_) for each in fitted]
    assert scores == pytest.approx([0.424, 0.866, 0.849], abs=5e-4)
    assert (len(fitted[2].groups_), fitted[2].groups_.count(1)) == (8, 6)
    assert choose_sigma("mode", pairwise(X), 150) == pytest.approx(13.2, abs=0.05)
