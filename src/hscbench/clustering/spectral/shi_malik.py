"""Shi and Malik's recursive normalised cut: the paper's `spectral`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering.base import Clusterer, split_largest
from hscbench.clustering.spectral._bisection import bisect, check_bisection
from hscbench.clustering.spectral._eigen import SPECTRAL_MATRICES
from hscbench.clustering.spectral.sigma import check_sigma, choose_sigma, first_copies
from hscbench.support.parallel import one_blas_thread


class ShiMalik(Clusterer):
    """Cut the largest cluster along its second eigenvector until there are `n_clusters`.

    Parameters
    ----------
    n_clusters : int, default=2
        From 1 to the number of distinct rows.
    metric : str, default="l1"
        One of `pairwise`'s, or "precomputed" if X is a matrix of distances.
    sigma : float or {"nearest", "mode", "geometric", "local"}, default="nearest"
        The affinity's width, or a rule that finds it on the whole collection.
    laplacian : {"normalized", "unnormalized"}, default="normalized"
        (D − W) y = λ D y, or the Fiedler vector.
    cut : {"ncut", "zero", "median"}, default="ncut"
        Where the eigenvector is cut; "ncut" is at the least normalised cut.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    sigma_ : float
        The whole collection's σ; for "local", the median of the σᵢ.

    References
    ----------
    Shi and Malik, "Normalized cuts and image segmentation".

    Examples
    --------
    >>> ShiMalik(2).fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "l1",
        sigma: str | float = "nearest",
        laplacian: str = "normalized",
        cut: str = "ncut",
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.sigma = sigma
        self.laplacian = laplacian
        self.cut = cut

    def fit(self, X: ArrayLike, y: None = None, distances: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. `distances`, if at hand, is `pairwise(X, metric)`."""
        check_sigma(self.sigma, self.metric)
        check_bisection(self.laplacian, self.cut)
        X = self._vectors(X, self.metric, self.n_clusters)
        distances = self._distances(X, self.metric, distances, SPECTRAL_MATRICES)
        sigma, first = choose_sigma(self.sigma, distances, X.shape[1]), first_copies(distances)

        def split(members: np.ndarray) -> np.ndarray:
            return bisect(distances, sigma, first[members], self.laplacian, self.cut)

        with one_blas_thread():
            self.labels_ = split_largest(first, self.n_clusters, split)
        self.sigma_ = float(np.median(sigma))
        return self
