"""EVoC, which always uses the cosine distance: `evoc`."""

import numpy as np

from hscbench.clustering.peers._library import Peer, without_noise

_FEWEST_DIMENSIONS = 16  # it starts from up to 15 principal components; zeros change no distance


class Evoc(Peer):
    """The parameters and their defaults are EVoC's. `n_clusters` is its `approx_n_clusters`.

    Parameters
    ----------
    n_clusters : int or None, default=None
    noise_level : float, default=0.5
    base_min_cluster_size : int, default=5
    n_neighbors : int, default=15
    min_samples : int, default=5
    random_state : int or None, default=0

    Examples
    --------
    >>> model = Evoc(10)  # with the peers extra: model.fit_predict(X)
    """

    metric = "cosine"

    def __init__(
        self,
        n_clusters: int | None = None,
        noise_level: float = 0.5,
        base_min_cluster_size: int = 5,
        n_neighbors: int = 15,
        min_samples: int = 5,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.noise_level = noise_level
        self.base_min_cluster_size = base_min_cluster_size
        self.n_neighbors = n_neighbors
        self.min_samples = min_samples
        self.random_state = random_state

    def _labels(self, X: np.ndarray) -> np.ndarray:
        from evoc import EVoC

        X = np.pad(X.astype(np.float32), [(0, 0), (0, max(0, _FEWEST_DIMENSIONS - X.shape[1]))])
        parameters = self.get_params()
        model = EVoC(approx_n_clusters=parameters.pop("n_clusters"), **parameters)
        labels, self.noise_ = without_noise(model.fit_predict(X), X, self.metric)
        return labels
