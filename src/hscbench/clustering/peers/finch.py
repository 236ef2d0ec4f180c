"""FINCH, which merges first neighbours: `finch`."""

from contextlib import redirect_stdout

import numpy as np

from hscbench.clustering.peers._library import Peer, library_metric


class Finch(Peer):
    """It makes fewer than `n_clusters` if its finest partition has fewer.

    Parameters
    ----------
    n_clusters : int, default=2
    metric : {"euclidean", "cosine", "l1"}, default="cosine"

    Examples
    --------
    >>> model = Finch(10)  # with the peers extra: model.fit_predict(X)
    """

    def __init__(self, n_clusters: int = 2, metric: str = "cosine") -> None:
        self.n_clusters = n_clusters
        self.metric = metric

    def _labels(self, X: np.ndarray) -> np.ndarray:
        from finch import FINCH

        distance = library_metric(self.metric)
        with redirect_stdout(None):  # it says when it makes too few clusters, and so do our tables
            # The seed is for the approximate search that it uses past 20,000 rows.
            return FINCH(X, req_clust=self.n_clusters, distance=distance, random_state=0)[2]
