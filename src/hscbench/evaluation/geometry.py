"""The shape of a clustering, seen without labels. Large collections are sampled."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from hscbench.distances.matrix import pairwise

SILHOUETTE_IMAGES = 2000
_ROWS_AT_ONCE = 4096


def sample_rows(count: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def silhouettes(X: np.ndarray, metric: str, partitions: list[np.ndarray]) -> list[float]:
    """Each partition's silhouette; NaN for one cluster, or for one image in each."""
    from sklearn.metrics import silhouette_score  # a second's import, which the report does without

    rows = sample_rows(len(X), SILHOUETTE_IMAGES)
    distances = pairwise(X[rows], metric)
    return [
        float(silhouette_score(distances, labels[rows], metric="precomputed"))
        if 1 < len(set(labels[rows])) < len(rows)
        else np.nan
        for labels in partitions
    ]


def typicality(X: np.ndarray, labels: np.ndarray, centres: np.ndarray, metric: str) -> np.ndarray:
    """From 1, at the mean of its cluster, through ½, as near to another's, to 0."""
    own, other = np.empty(len(X)), np.empty(len(X))
    for first in range(0, len(X), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        distances = pairwise(X[rows], metric, centres)
        at_own = np.arange(len(distances)), labels[rows]
        own[rows], distances[at_own] = distances[at_own], np.inf
        other[rows] = distances.min(axis=1)
    if len(centres) == 1:
        other[:] = own.max()
    return np.divide(other, own + other, out=np.ones(len(X)), where=own > 0)


def centre_tree(centres: np.ndarray, metric: str) -> np.ndarray:
    """Average linkage between the clusters' means, in SciPy's format."""
    return linkage(squareform(pairwise(centres, metric)), "average")
