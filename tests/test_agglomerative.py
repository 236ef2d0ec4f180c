from unittest import mock

import numpy as np
import plain_clustering as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from hscbench import Agglomerative, pairwise
from hscbench.clustering.agglomerative import _centroids as centroids
from hscbench.distances.registry import METRICS


def small_integers(largest, dimensions):
    """Rows that are often equal, or equally far apart."""
    shape = st.tuples(st.integers(2, 24), st.just(dimensions))
    return arrays(np.float64, shape, elements=st.integers(0, largest), fill=st.nothing())


def centroid_way(bounded):
    return mock.patch.object(centroids, "BOUNDED_FROM_BYTES", 0 if bounded else np.inf)


@pytest.mark.parametrize(
    ("linkage", "metric"),
    [("single", "l1"), ("complete", "cosine"), ("average", "l1"), ("ward", "euclidean"),
     ("centroid", "euclidean")],
)  # fmt: skip
def test_standard_trees_equal_scipys(linkage, metric):
    X = plain.blobs(400)
    expected = hierarchy.linkage(squareform(pairwise(X, metric)), linkage)
    np.testing.assert_allclose(Agglomerative(1, linkage, metric).fit(X).merges_, expected, 1e-10)


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("metric", METRICS)
def test_centroid_is_the_metric_between_means(metric, bounded):
    X = plain.blobs(70)
    labels, heights = plain.agglomerate(X, pairwise(X, metric), "centroid", 4, metric=metric)
    with centroid_way(bounded):
        fitted = Agglomerative(4, metric=metric).fit(X)
    assert np.array_equal(fitted.labels_, labels)
    np.testing.assert_allclose(fitted.merges_[:, 2], heights, 1e-8)


@pytest.mark.parametrize("metric", ["l1", "euclidean"])
def test_bounds_change_no_bit_of_a_centroid_tree(metric):
    X, trees = plain.blobs(600, 100).round(), []
    for bounded in (False, True):
        with centroid_way(bounded):
            trees.append(Agglomerative(1, metric=metric).fit(X).merges_)
    assert np.array_equal(*trees)


@pytest.mark.parametrize(
    ("linkage", "bounded"),
    [("single", False), ("complete", False), ("centroid", False), ("centroid", True)],
)
@given(X=small_integers(3, 3), threshold=st.sampled_from([0.5, 1, 2, 3, 99]))
def test_ties_go_to_the_lowest_pair(linkage, bounded, X, threshold):
    labels, heights = plain.agglomerate(X, pairwise(X), linkage, threshold=threshold)
    with centroid_way(bounded):
        fitted = Agglomerative(None, linkage, threshold=threshold).fit(X)
    assert np.array_equal(fitted.labels_, labels)
    assert fitted.merges_[:, 2].tolist() == heights


@given(
    X=small_integers(1, 6),
    constraint=st.sampled_from([0.2, 0.5, 0.7, 1.0]),
    threshold=st.sampled_from([0.3, 0.5, 0.55, 2]),
)
def test_constrained_diameter_follows_its_definition(X, constraint, threshold):
    D = pairwise(X, "cosine")
    labels, heights = plain.agglomerate(X, D, "constrained", 1, threshold, constraint=constraint)
    fitted = Agglomerative(None, "constrained", "cosine", threshold, constraint).fit(X)
    assert np.array_equal(fitted.labels_, labels)
    assert fitted.merges_[:, 2].tolist() == heights


@pytest.mark.parametrize(
    ("X", "linkage", "metric", "labels"),
    [
        ([[0, 0], [1, 0], [0.5, 0.9]], "centroid", "l1", [0, 0, 1]),
        ([[0, 0], [1, 0], [0.5, 0.9]], "centroid", "euclidean", [0, 0, 1]),
        ([[0], [1], [2], [3]], "single", "l1", [0, 0, 0, 1]),
    ],
)
def test_inversions_and_ties_still_give_exactly_two_clusters(X, linkage, metric, labels):
    assert Agglomerative(2, linkage, metric).fit_predict(X).tolist() == labels


@pytest.mark.parametrize(("k", "threshold", "found"), [(1, 2, 3), (1, 2.01, 2), (3, 99, 3)])
def test_it_stops_at_the_count_or_the_threshold(k, threshold, found):
    fitted = Agglomerative(k, "single", threshold=threshold).fit([[0], [1], [3], [9]])
    assert fitted.n_clusters_ == len(set(fitted.labels_)) == found


def test_negative_zeros_in_a_callers_matrix_are_zeros():
    X = np.repeat(plain.blobs(10), 4, axis=0)
    D = plain.distances(X, "chi2")
    D[D == 0] = -0.0
    labels = Agglomerative(10, "complete", "chi2").fit_predict(X, distances=D)
    assert np.array_equal(labels, np.arange(40) // 4)
