"""Our hierarchical spectral method, on a sparse neighbour graph: `hsc_plus`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from sklearn.utils import check_random_state

from hscbench.clustering.base import (
    Clusterer,
    check_needs_vectors,
    first_equal_rows,
    in_order_of_appearance,
)
from hscbench.clustering.hsc_plus._bursts import fold_bursts
from hscbench.clustering.hsc_plus._cluster_count import estimate_clusters
from hscbench.clustering.hsc_plus._diffusion import diffusion_embedding, sparse_spectrum
from hscbench.clustering.hsc_plus._merging import merge_rows, tightest_merge
from hscbench.clustering.hsc_plus._neighbour_graph import group_means, mutual_graph
from hscbench.distances.registry import METRICS
from hscbench.support.parallel import one_blas_thread

FEWEST_PER_CLUSTER = 4  # with fewer, ranks say too little, and the distances themselves decide
EQUAL_TOTALS = 1e-3


class HSCPlus(Clusterer):
    """Embed a graph of mutual neighbours, and merge small groups of the embedding into clusters.

    Copies and bursts of near-copies count as one image, and histograms are compared by their
    square roots. The order of the rows does not matter.

    Parameters
    ----------
    n_clusters : int or None, default=None
        None estimates it.
    metric : str, default="l1"
        One of `pairwise`'s.
    random_state : int, RandomState or None, default=0
        Seeds the eigensolver and the small groups.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    n_clusters_ : int

    Examples
    --------
    >>> HSCPlus(2).fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        metric: str = "l1",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        check_needs_vectors("HSCPlus", self.metric)
        X = self._vectors(X, self.metric, 1 if self.n_clusters is None else self.n_clusters)
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        shuffling, counting, clustering = np.random.default_rng(seed).spawn(3)
        with one_blas_thread():
            rows, row_of = distinct_rows(X, shuffling)
            rows = root_histograms(rows, self.metric)
            n_clusters = self.n_clusters or estimate_clusters(rows, self.metric, counting)
            labels = cluster_rows(rows, self.metric, n_clusters, clustering)
        self.labels_ = in_order_of_appearance(labels[row_of])
        self.n_clusters_ = int(n_clusters)
        return self


def distinct_rows(X: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One of each vector, and which is each row's, shuffled alike for any order or scale of X."""
    distinct, row_of = np.unique([*first_equal_rows(X)], return_inverse=True)
    along_a_line = np.argsort((X @ rng.standard_normal(X.shape[1]))[distinct], kind="stable")
    order = rng.permutation(along_a_line)
    return X[distinct[order]], order.argsort()[row_of]


def root_histograms(X: np.ndarray, metric: str) -> np.ndarray:
    """Square roots if the rows are histograms, so that a few full bins do not drown the rest."""
    if METRICS[metric].histogram or (least := X.min()) < 0:  # such a metric damps full bins itself
        return X
    totals = X.sum(axis=1) - least * X.shape[1]  # a large offset would make any totals look equal
    equal = ((totals == 0) & (least == 0)) | (totals >= (1 - EQUAL_TOTALS) * totals.max())
    return np.sqrt(X) if equal.all() else X


def cluster_rows(
    X: np.ndarray, metric: str, n_clusters: int, rng: np.random.Generator
) -> np.ndarray:
    """Labels for distinct rows."""
    if n_clusters == 1:
        return np.zeros(len(X), np.intp)
    if len(X) < FEWEST_PER_CLUSTER * n_clusters:
        return merge_rows(X, n_clusters, metric, "average")
    X, row_of, neighbours = fold_bursts(X, metric, n_clusters)
    graph = mutual_graph(neighbours)
    count, pieces = connected_components(graph, directed=False)
    if count >= n_clusters:  # the graph cannot say which pieces belong together; their means can
        return cluster_rows(group_means(X, pieces), metric, n_clusters, rng)[pieces[row_of]]
    embedding = diffusion_embedding(sparse_spectrum(graph, 2 * n_clusters, rng), n_clusters)
    return tightest_merge(embedding, n_clusters, rng)[row_of]
