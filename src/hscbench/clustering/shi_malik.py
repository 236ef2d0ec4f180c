"""Shi and Malik's recursive normalised cut: the paper's `spectral`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering.base import Clusterer, one_thread, split_largest
from hscbench.clustering.bisection import bisect, check_bisection
from hscbench.clustering.eigen import SPECTRAL_MATRICES
from hscbench.clustering.sigma import check_sigma, choose_sigma, first_copies


class ShiMalik(Clusterer):
    """Cut the largest cluster along its second eigenvector until there are `n_clusters`.

    Parameters
    ----------
    metric : one of `pairwise`'s.
    sigma : a number, or the rule nearest, mode, geometric or local, on the whole collection.
    laplacian : normalized, (D − W) y = λ D y, or unnormalized, for the Fiedler vector.
    cut : where the eigenvector is cut: at the least normalised cut (ncut), zero or the median.

    Attributes
    ----------
    labels_ : each image's cluster.
    sigma_ : the σ that was used; for `local`, the median of the σᵢ.
    """

    _matrices = SPECTRAL_MATRICES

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
        check_sigma(self.sigma)
        check_bisection(self.laplacian, self.cut)
        X = self._vectors(X, self.metric, self.n_clusters)
        distances = self._distances(X, self.metric, distances)
        sigma, first = choose_sigma(self.sigma, distances, X.shape[1]), first_copies(distances)

        def split(members: np.ndarray) -> np.ndarray:
            return bisect(distances, sigma, first[members], self.laplacian, self.cut)

        with one_thread("blas"):
            self.labels_ = split_largest(first, self.n_clusters, split)
        self.sigma_ = float(np.median(sigma))
        return self
