"""graspologic's Leiden on a weighted neighbour graph: `leiden`."""

import numpy as np
from graspologic_native import leiden_csr
from scipy.sparse import csr_matrix
from sklearn.utils import check_random_state

from hscbench.clustering.base import check_positive
from hscbench.clustering.peers._library import Peer
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.errors import check_whole

_BISECTIONS = 20
_LEAST_RESOLUTION, _MOST_RESOLUTION = 1e-4, 1e4


class Leiden(Peer):
    """Communities of UMAP's weighted neighbour graph, as single-cell tools find them.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The resolution is bisected to come as near to it as it can. None takes `resolution`.
    metric : str, default="l1"
        One of `pairwise`'s.
    n_neighbors : int, default=10
        As in UMAP, a row is the first of its own neighbours.
    resolution : float, default=1.0
        Higher gives more clusters.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    labels_ : ndarray of shape (n,)

    Examples
    --------
    >>> Leiden(2, n_neighbors=3).fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        metric: str = "l1",
        n_neighbors: int = 10,
        resolution: float = 1.0,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.resolution = resolution
        self.random_state = random_state

    def _labels(self, X: np.ndarray) -> np.ndarray:
        check_positive("resolution", self.resolution)
        check_whole("n_neighbors", self.n_neighbors, 2)
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        count = min(self.n_neighbors, len(X)) - 1
        graph = fuzzy_graph(*nearest_neighbours(X, count, self.metric, exact=False))
        if (wanted := self.n_clusters) is None:
            return communities(graph, self.resolution, seed)
        low, high, tried = _LEAST_RESOLUTION, _MOST_RESOLUTION, []
        for _ in range(_BISECTIONS):
            tried.append(communities(graph, resolution := (low * high) ** 0.5, seed))
            if (found := tried[-1].max() + 1) == wanted:
                break
            low, high = (resolution, high) if found < wanted else (low, resolution)
        return min(tried, key=lambda labels: abs(labels.max() + 1 - wanted))


def fuzzy_graph(neighbours: np.ndarray, distances: np.ndarray) -> csr_matrix:
    """UMAP's weights: they fall from 1 at the nearest, so that a row's sum is log₂ of its count."""
    n, count = neighbours.shape
    beyond = distances - distances[:, :1]
    beyond /= np.where(beyond[:, -1:] > 0, beyond[:, -1:], 1)
    low, high = np.full((n, 1), 1e-3), np.full((n, 1), 1e3)
    for _ in range(_BISECTIONS):
        weights = np.exp(-beyond / (width := np.sqrt(low * high)))
        too_wide = weights.sum(axis=1, keepdims=True) > np.log2(count + 1)
        low, high = np.where(too_wide, low, width), np.where(too_wide, width, high)
    one_way = csr_matrix((weights.ravel(), neighbours.ravel(), np.arange(n + 1) * count), (n, n))
    return one_way + one_way.T - one_way.multiply(one_way.T)


def communities(graph: csr_matrix, resolution: float, seed: int) -> np.ndarray:
    """Those of the highest modularity that two iterations find, which is igraph's default."""
    arrays = graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data
    _, found = leiden_csr(*arrays, graph.shape[0], resolution, iterations=2, seed=seed)
    return np.array([found[node] for node in range(graph.shape[0])])
