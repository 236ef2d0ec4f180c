"""scikit-learn's spectral clustering on its neighbour graph, under any metric: `spectral_knn`."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.cluster import spectral_clustering

from hscbench.clustering.base import Clusterer, one_thread
from hscbench.distances import nearest_neighbours
from hscbench.errors import InputError


class SpectralKNN(Clusterer):
    """`SpectralClustering(affinity="nearest_neighbors")`, which itself is Euclidean only.

    Parameters
    ----------
    metric : one of `pairwise`'s.
    n_neighbors : as in scikit-learn, an image is the first of its own neighbours. In a smaller
        collection, all images are neighbours.
    random_state : seeds the eigensolver and k-means.

    Attributes
    ----------
    labels_ : each image's cluster.
    affinity_matrix_ : the graph.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "l1",
        n_neighbors: int = 10,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        if not isinstance(self.n_neighbors, Integral) or self.n_neighbors < 2:
            raise InputError(
                f"n_neighbors must be a whole number from 2 up, not {self.n_neighbors!r}."
            )
        X = self._vectors(X, self.metric, self.n_clusters)
        self.affinity_matrix_ = self._graph(X)
        if self.n_clusters == len(X):  # ARPACK cannot give every eigenvector
            self.labels_ = np.arange(len(X))
            return self
        with one_thread("blas"), one_thread("openmp"):
            self.labels_ = spectral_clustering(
                self.affinity_matrix_, n_clusters=self.n_clusters, random_state=self.random_state
            )
        return self

    def _graph(self, X: np.ndarray) -> csr_matrix:
        n, count = len(X), min(self.n_neighbors, len(X))
        neighbours = np.arange(n)[:, None]
        if count > 1:
            neighbours = np.hstack([neighbours, nearest_neighbours(X, count - 1, self.metric)[0]])
        starts = np.arange(n + 1) * count
        one_way = csr_matrix((np.ones(n * count), neighbours.ravel(), starts), shape=(n, n))
        return 0.5 * (one_way + one_way.T)
