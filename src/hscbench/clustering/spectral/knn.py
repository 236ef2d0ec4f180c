"""scikit-learn's spectral clustering on its neighbour graph, under any metric: `spectral_knn`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.cluster import spectral_clustering

from hscbench.clustering.base import PRECOMPUTED, Clusterer
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.errors import check_whole
from hscbench.support.parallel import one_blas_thread, one_openmp_thread

NEIGHBOURS = 25


class SpectralKNN(Clusterer):
    """`SpectralClustering(affinity="nearest_neighbors")`, which itself is Euclidean only.

    Parameters
    ----------
    n_clusters : int, default=2
        From 1 to the number of distinct rows.
    metric : str, default="l1"
        One of `pairwise`'s, or "precomputed" if X is a matrix of distances.
    n_neighbors : int or None, default=None
        As in scikit-learn, a row is the first of its own neighbours. None means 25, as for
        `HSCPlus`, or the mean size of a cluster if that is less.
    random_state : int, RandomState or None, default=0
        Seeds the eigensolver and k-means.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
    affinity_matrix_ : sparse matrix of shape (n, n)

    Examples
    --------
    >>> labels = SpectralKNN(2, n_neighbors=4).fit_predict([[0], [1], [2], [10], [11], [12]])
    >>> (labels != labels[0]).tolist()
    [False, False, False, True, True, True]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "l1",
        n_neighbors: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        given = NEIGHBOURS if self.n_neighbors is None else self.n_neighbors
        check_whole("n_neighbors", given, 2)
        X = self._vectors(X, self.metric, self.n_clusters)
        self.affinity_matrix_ = self._graph(X)
        if self.n_clusters == len(X):  # ARPACK cannot give every eigenvector
            self.labels_ = np.arange(len(X))
            return self
        with one_blas_thread(), one_openmp_thread():
            self.labels_ = spectral_clustering(
                self.affinity_matrix_, n_clusters=self.n_clusters, random_state=self.random_state
            )
        return self

    def _graph(self, X: np.ndarray) -> csr_matrix:
        n = len(X)
        count = min(n, self.n_neighbors or np.clip(n // self.n_clusters, 2, NEIGHBOURS))
        neighbours = np.arange(n)[:, None]
        if self.metric == PRECOMPUTED:
            neighbours = np.argsort(X - np.eye(n), kind="stable")[:, :count]  # itself first
        elif count > 1:
            neighbours = np.hstack([neighbours, nearest_neighbours(X, count - 1, self.metric)[0]])
        starts = np.arange(n + 1) * count
        one_way = csr_matrix((np.ones(n * count), neighbours.ravel(), starts), shape=(n, n))
        return 0.5 * (one_way + one_way.T)
