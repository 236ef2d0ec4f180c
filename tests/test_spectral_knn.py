import numpy as np
import pytest
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs
from sklearn.neighbors import kneighbors_graph
from sklearn.utils.estimator_checks import parametrize_with_checks

from hscbench import InputError
from hscbench.clustering.spectral.knn import SpectralKNN

X, _ = make_blobs(400, 8, centers=5, cluster_std=6, random_state=0)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@parametrize_with_checks([SpectralKNN()])
def test_estimator_checks(estimator, check, array_api):
    check(estimator)


@pytest.mark.parametrize("seed", range(3))
def test_equals_scikit_learn_under_euclidean(seed):
    theirs = SpectralClustering(5, affinity="nearest_neighbors", random_state=seed).fit(X)
    ours = SpectralKNN(5, "euclidean", 10, random_state=seed).fit(X)
    assert (ours.affinity_matrix_ != theirs.affinity_matrix_).nnz == 0
    np.testing.assert_array_equal(ours.labels_, theirs.labels_)


@pytest.mark.parametrize("metric", ["l1", "cosine"])
def test_the_graph_follows_the_metric(metric):
    one_way = kneighbors_graph(X, 7, metric=metric, include_self=True)
    assert (SpectralKNN(5, metric, 7).fit(X).affinity_matrix_ != (one_way + one_way.T) / 2).nnz == 0


@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 1), (4, 2), (4, 3), (4, 4)])
def test_fewer_images_than_neighbours(n, k):
    assert set(SpectralKNN(k).fit_predict(X[:n])) == set(range(k))


@pytest.mark.parametrize("count", [1, 2.5, "10"])
def test_a_bad_neighbour_count_is_named(count):
    with pytest.raises(InputError, match="n_neighbors"):
        SpectralKNN(n_neighbors=count).fit(X)


@pytest.mark.parametrize(("k", "count"), [(5, 25), (40, 10)])
def test_by_default_it_has_as_many_neighbours_as_hsc_plus(k, count):
    assert SpectralKNN(k).fit(X).affinity_matrix_.sum() == count * len(X)
