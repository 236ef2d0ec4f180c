"""EVoC, which chooses k and always uses the cosine distance: `evoc`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering.base import Clusterer
from hscbench.clustering.peers._library import without_noise

_FEWEST_DIMENSIONS = 16  # it starts from up to 15 principal components; zeros change no distance


class Evoc(Clusterer):
    """The parameters and their defaults are EVoC's."""

    def __init__(
        self,
        noise_level: float = 0.5,
        base_min_cluster_size: int = 5,
        n_neighbors: int = 15,
        min_samples: int = 5,
        random_state: int | None = 0,
    ) -> None:
        self.noise_level = noise_level
        self.base_min_cluster_size = base_min_cluster_size
        self.n_neighbors = n_neighbors
        self.min_samples = min_samples
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        from evoc import EVoC

        X = self._vectors(X, "cosine", 1).astype(np.float32)
        X = np.pad(X, [(0, 0), (0, max(0, _FEWEST_DIMENSIONS - X.shape[1]))])
        labels = EVoC(**self.get_params()).fit_predict(X)
        self.labels_, self.noise_ = without_noise(labels, X, "cosine")
        return self
