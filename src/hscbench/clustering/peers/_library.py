"""What it takes to hand vectors to another library, and to score what it returns."""

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from hscbench.clustering.method import LIBRARY_METRICS
from hscbench.errors import InputError, some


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
