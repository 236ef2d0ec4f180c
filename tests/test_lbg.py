import numpy as np
import plain_clustering as plain
import pytest

from hscbench import LBG


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_the_plain_version(seed):
    X = plain.blobs(300, seed=seed)
    assert plain.partition(LBG(7).fit_predict(X)) == plain.partition(plain.lbg(X, 7))


def test_centres_are_the_means_of_their_clusters():
    X = plain.blobs()
    fitted = LBG(6).fit(X)
    means = [X[fitted.labels_ == label].mean(axis=0) for label in range(6)]
    np.testing.assert_allclose(fitted.cluster_centers_, means)


def test_a_centre_at_zero_is_split_along_the_principal_axis():
    X = [[-1, 5], [1, 5], [-1, -5], [1, -5]]
    assert LBG(2).fit_predict(X).tolist() == [0, 0, 1, 1]
