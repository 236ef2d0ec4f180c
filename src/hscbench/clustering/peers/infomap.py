"""Two-level Infomap (Rosvall and Bergstrom, 2008), which chooses k: `infomap`."""

import numpy as np
from sklearn.utils import check_random_state

from hscbench.clustering.peers._library import Peer
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.errors import check_whole


class Infomap(Peer):
    """The modules of a directed graph, with an edge from each row to each of its neighbours.

    Parameters
    ----------
    metric : str, default="cosine"
        One of `pairwise`'s.
    n_neighbors : int, default=10
    random_state : int, RandomState or None, default=0

    Examples
    --------
    >>> model = Infomap(n_neighbors=15)  # with the peers extra: model.fit_predict(X)
    """

    def __init__(
        self,
        metric: str = "cosine",
        n_neighbors: int = 10,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def _labels(self, X: np.ndarray) -> np.ndarray:
        import infomap

        check_whole("n_neighbors", self.n_neighbors, 1)
        count, seed = min(self.n_neighbors, len(X) - 1), check_random_state(self.random_state)
        neighbours = nearest_neighbours(X, count, self.metric, exact=False)[0]
        model = infomap.Infomap(
            two_level=True, directed=True, silent=True, seed=seed.randint(1, 2**31)
        )
        model.add_links(np.c_[np.arange(len(X)).repeat(count), neighbours.ravel()].tolist())
        modules = model.run().modules()
        return np.array([modules[row] for row in range(len(X))])
