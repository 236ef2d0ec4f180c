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
from hscbench.clustering.hsc_plus._space import as_points, find_neighbours
from hscbench.clustering.hsc_plus.design import Design
from hscbench.clustering.hsc_plus.hierarchy import Hierarchy
from hscbench.clustering.hsc_plus.stages import partition
from hscbench.clustering.method import VOTERS
from hscbench.distances.registry import METRICS
from hscbench.distances.vectors import as_vectors
from hscbench.support.parallel import one_blas_thread

VOTE_DECAY = 8  # a vote falls with this power of the distance, so a copy outvotes all others


class HSCPlus(Clusterer):
    """Find communities in a graph of neighbours, and merge them where no valley parts them.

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
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        nodes, node_of, labels, distinct, self._rooted = partition(
            X, self.n_clusters, self.metric, seed, Design()
        )
        self.labels_ = in_order_of_appearance(labels[node_of])
        self.n_clusters_ = int(labels.max() + 1)
        leaving, volumes = nodes.graph.leaving(labels), nodes.graph.volumes
        self.confidence_ = (1 - leaving / np.where(volumes, volumes, 1)).clip(0)[node_of]
        self.hierarchy_ = Hierarchy(nodes, labels, node_of)
        self._metric, self._space = self.metric, nodes.space
        # A burst's members vote, and not its mean, so that each fitted row gets its own label.
        self._known = nodes.rows if len(nodes.rows) == len(distinct) else self._embed(X, distinct)
        self._known_labels = self.labels_[distinct]
        return self

    @one_blas_thread()
    def _embed(self, X: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return self._space.embed(as_points(X, chosen, METRICS[self._metric], self._rooted))

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """The cluster of each new row, by a vote of the fitted rows that are nearest to it."""
        check_is_fitted(self)
        X = as_vectors(self._rows(X, "numeric", reset=False), self._metric, keep_single=True)
        rows = self._embed(X, np.arange(len(X)))
        indices, distances = find_neighbours(self._known, VOTERS, queries=rows)
        nearness = np.divide(
            distances[:, :1], distances, np.ones_like(distances), where=distances > 0
        )
        choices, votes = self._known_labels[indices], nearness**VOTE_DECAY
        totals = [(votes * (choices == each[:, None])).sum(axis=1) for each in choices.T]
        return choices[np.arange(len(X)), np.argmax(totals, axis=0)]
