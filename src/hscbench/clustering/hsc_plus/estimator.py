"""Our method, which finds communities in a sparse graph of neighbours: `hsc_plus`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from hscbench.clustering.base import (
    Clusterer,
    check_cluster_count,
    check_needs_vectors,
    in_order_of_appearance,
)
from hscbench.clustering.hsc_plus._copies import distinct_rows
from hscbench.clustering.hsc_plus._partitioner import Partitioner
from hscbench.clustering.hsc_plus._views import SAMPLE, MetricView, find_neighbours
from hscbench.clustering.hsc_plus.hierarchy import Hierarchy
from hscbench.distances.vectors import as_vectors
from hscbench.support.parallel import one_blas_thread

VOTERS = 10
VOTE_DECAY = 8  # a vote falls with this power of the distance, so a copy outvotes all others


class HSCPlus(Clusterer):
    """Cluster a graph of neighbours, found both under the metric and in a space learnt from it.

    Copies and bursts of near-copies count as one image, histograms are compared by their square
    roots, and classes may differ much in size. The order of the rows does not matter.

    Parameters
    ----------
    n_clusters : int or None, default=None
        None estimates it.
    metric : str, default="l1"
        One of `pairwise`'s.
    random_state : int, RandomState or None, default=0
        Seeds the samples and the order in which rows are visited.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    n_clusters_ : int
    confidence_ : ndarray of shape (n,)
        The share of each row's edges that lie in its own cluster, from 0 to 1.
    hierarchy_ : Hierarchy
        The tree above and below the clusters: `hierarchy_.cut(k)`, `hierarchy_.linkage`.

    Examples
    --------
    >>> model = HSCPlus(2).fit([[0], [1], [2], [10], [11], [12]])
    >>> model.labels_.tolist(), model.predict([[9], [-1]]).tolist()
    ([0, 0, 0, 1, 1, 1], [1, 0])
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
        X = as_vectors(self._rows(X, "numeric"), self.metric, keep_single=True)
        check_cluster_count(X, 1 if self.n_clusters is None else self.n_clusters)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        with one_blas_thread():
            distinct, row_of = distinct_rows(X, rng)
            self._view = MetricView.fit(X, X[distinct[:SAMPLE]], self.metric)
            self._known = self._view.transform(X, distinct)
            found = Partitioner(self._known, np.bincount(row_of), self._view, self.n_clusters, rng)
            node_of = found.node_of[row_of]
            labels = found.cluster()
        self.labels_ = in_order_of_appearance(labels[node_of])
        labels[node_of] = self.labels_
        self._known_labels = labels[found.node_of]
        self.n_clusters_ = int(labels.max() + 1)
        self.confidence_ = found.graph.share_inside(labels)[node_of]
        self.hierarchy_ = Hierarchy(found, labels, node_of)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The cluster of each new row, by a vote of the fitted rows that are nearest to it."""
        check_is_fitted(self)
        view = self._view
        X = as_vectors(self._rows(X, "numeric", reset=False), view.given_metric, keep_single=True)
        with one_blas_thread():
            rows = view.transform(X, np.arange(len(X)))
        indices, distances = find_neighbours(self._known, view.metric, rows, VOTERS)
        nearness = np.divide(
            distances[:, :1], distances, np.ones_like(distances), where=distances > 0
        )
        choices, votes = self._known_labels[indices], nearness**VOTE_DECAY
        totals = [(votes * (choices == each[:, None])).sum(axis=1) for each in choices.T]
        return choices[np.arange(len(X)), np.argmax(totals, axis=0)]
