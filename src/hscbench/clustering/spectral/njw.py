"""Ng, Jordan and Weiss's spectral clustering: `njw`."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from hscbench.clustering.affinity import AffinityMatrix
from hscbench.clustering.base import (
    Clusterer,
    in_order_of_appearance,
    too_few_vectors,
)
from hscbench.clustering.spectral._eigen import SPECTRAL_MATRICES, node_masses, smoothest
from hscbench.clustering.spectral.sigma import (
    RULES,
    check_sigma,
    choose_sigma,
    distortion_candidates,
    first_copies,
)
from hscbench.support.linear_algebra import unit_rows
from hscbench.support.parallel import one_blas_thread, one_openmp_thread, thread_map

RESTARTS = 10
THREADED_FROM = 100_000  # values in the embedding: below it, k-means mostly holds the GIL


class _Solution(NamedTuple):
    """The result at one σ, with a row for each distinct vector."""

    sigma: float | np.ndarray
    eigenvalues: np.ndarray
    eigenvectors: np.ndarray
    embedding: np.ndarray
    labels: np.ndarray
    distortion: float


class NJW(Clusterer):
    """k-means on the leading eigenvectors of D^-½ W D^-½, their rows scaled to length 1.

    Parameters
    ----------
    n_clusters : int, default=2
        From 1 to the number of distinct rows.
    metric : str, default="l1"
        One of `pairwise`'s, or "precomputed" if X is a matrix of distances.
    sigma : float or {"nearest", "mode", "distortion", "geometric", "local"}, default="nearest"
        The affinity's width, or a rule that finds it.
    random_state : int, RandomState or None, default=0
        Seeds k-means, which restarts ten times.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    eigenvalues_ : ndarray of shape (n_clusters,)
        The largest, in descending order.
    eigenvectors_, embedding_ : ndarray of shape (n, n_clusters)
        Their vectors in columns; and the same with rows of length 1.
    sigma_ : float
        The whole collection's σ; for "local", the median of the σᵢ.

    References
    ----------
    Ng, Jordan and Weiss, "On spectral clustering: analysis and an algorithm".

    Examples
    --------
    >>> NJW(2).fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "l1",
        sigma: str | float = "nearest",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.sigma = sigma
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, distances: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. `distances`, if at hand, is `pairwise(X, metric)`."""
        check_sigma(self.sigma, self.metric, RULES)
        X = self._vectors(X, self.metric, self.n_clusters)
        distances = self._distances(X, self.metric, distances, SPECTRAL_MATRICES)
        nodes, node_of, counts = np.unique(
            first_copies(distances), return_inverse=True, return_counts=True
        )
        if len(nodes) < self.n_clusters:
            raise too_few_vectors(self.n_clusters, len(nodes))
        if self.sigma == "distortion":
            sigmas = list(distortion_candidates(distances, X.shape[1])[::-1])  # ties go to the wide
        else:
            sigmas = [choose_sigma(self.sigma, distances, X.shape[1])]
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=RESTARTS)
        with one_blas_thread():
            solutions = (
                self._solve(AffinityMatrix(distances, s, nodes, counts), s, seeds) for s in sigmas
            )
            best = min(solutions, key=lambda solution: solution.distortion)
        self.labels_ = in_order_of_appearance(best.labels[node_of])
        self.eigenvalues_ = best.eigenvalues
        self.eigenvectors_ = best.eigenvectors[node_of]
        self.embedding_ = best.embedding[node_of]
        self.sigma_ = float(np.median(best.sigma))
        return self

    def _solve(
        self, graph: AffinityMatrix, sigma: float | np.ndarray, seeds: np.ndarray
    ) -> _Solution:
        k, components = self.n_clusters, graph.components()
        pieces, labels = components.max() + 1, np.minimum(components, k - 1)
        values, y = smoothest(graph, labels, k)
        eigenvectors = (y * np.sqrt(node_masses(graph, "normalized"))).T
        embedding = (y / np.abs(y).max(axis=0)).T  # an outlier's squares could overflow
        embedding = unit_rows(embedding)
        if pieces < k:
            labels, distortion = _best_k_means(embedding, graph.counts, seeds)
        else:
            # Pieces that were joined only to make k are no sign of a good σ.
            distortion = 0.0 if pieces == k else math.inf
        return _Solution(sigma, 1 - values, eigenvectors, embedding, labels, distortion)


def _best_k_means(
    embedding: np.ndarray, counts: np.ndarray, seeds: np.ndarray
) -> tuple[np.ndarray, float]:
    """Restarts share the cores, each on one thread, as k-means's own threads change its sums."""

    def restart(seed: int, restarts: int = 1) -> KMeans:
        with one_openmp_thread():
            k_means = KMeans(embedding.shape[1], n_init=restarts, random_state=seed)
            return k_means.fit(embedding, sample_weight=counts)

    if embedding.size < THREADED_FROM:
        best = restart(seeds[0], len(seeds))
    else:
        best = min(thread_map(restart, seeds), key=lambda run: run.inertia_)
    return best.labels_, best.inertia_
