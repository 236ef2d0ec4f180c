"""What it takes to hand vectors to another library, and to score what it returns."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import pairwise_distances_argmin

from hscbench.clustering.base import (
    Clusterer,
    check_needs_vectors,
    first_equal_rows,
    in_order_of_appearance,
)
from hscbench.clustering.method import LIBRARY_METRICS
from hscbench.errors import InputError, some


class Peer(Clusterer):
    """Copies are one point to it, as they are to `hsc_plus`: they would fill its neighbours."""

    metric: str
    n_clusters: int | None = None

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        check_needs_vectors(type(self).__name__, self.metric)
        least = 1 if self.n_clusters is None else self.n_clusters
        X = self._vectors(X, self.metric, least)
        distinct, row_of = np.unique([*first_equal_rows(X)], return_inverse=True)
        labels = self._labels(X[distinct]) if len(distinct) > least else np.arange(least)
        self.labels_ = in_order_of_appearance(labels[row_of])
        return self

    def _labels(self, X: np.ndarray) -> np.ndarray:
        """Of distinct rows."""
        raise NotImplementedError


def library_metric(metric: str) -> str:
    """The name that scikit-learn, UMAP and FINCH have for one of our metrics."""
    if metric not in LIBRARY_METRICS:
        raise InputError(f"Its library has no {metric} distance; it takes {some(LIBRARY_METRICS)}.")
    return LIBRARY_METRICS[metric]


def without_noise(labels: np.ndarray, X: np.ndarray, metric: str) -> tuple[np.ndarray, float]:
    """Each noise point takes its nearest clustered row's label. Returns the share of noise too."""
    noise = labels < 0
    if noise.all():
        return np.zeros_like(labels), 1.0
    labels = labels.copy()
    if noise.any():
        nearest = pairwise_distances_argmin(X[noise], X[~noise], metric=metric)
        labels[noise] = labels[~noise][nearest]
    return labels, float(noise.mean())
