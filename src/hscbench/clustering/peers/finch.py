"""FINCH, which merges first neighbours: `finch`."""

from contextlib import redirect_stdout
from typing import Self

from numpy.typing import ArrayLike

from hscbench.clustering.base import Clusterer
from hscbench.clustering.peers._library import library_metric


class Finch(Clusterer):
    """It makes fewer than `n_clusters` if its finest partition has fewer."""

    def __init__(self, n_clusters: int = 2, metric: str = "cosine") -> None:
        self.n_clusters = n_clusters
        self.metric = metric

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        from finch import FINCH

        X = self._vectors(X, self.metric, self.n_clusters)
        distance = library_metric(self.metric)
        with redirect_stdout(None):  # it says when it makes too few clusters, and so do our tables
            # The seed is for the approximate search that it uses past 20,000 rows.
            self.labels_ = FINCH(X, req_clust=self.n_clusters, distance=distance, random_state=0)[2]
        return self
