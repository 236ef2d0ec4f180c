"""The shape of a clustering, seen without labels. Large collections are sampled."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from hscbench.distances.matrix import pairwise

SILHOUETTE_IMAGES, MAP_IMAGES = 2000, 1000


def sample_rows(count: int, most: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def silhouettes(X: np.ndarray, metric: str, partitions: list[np.ndarray]) -> list[float]:
    """Each partition's silhouette; NaN for one cluster, or for one image in each."""
    from sklearn.metrics import silhouette_score  # a second's import, which galleries do without

    rows = sample_rows(len(X), SILHOUETTE_IMAGES)
    distances = pairwise(X[rows], metric)
    return [
        silhouette_score(distances, labels[rows], metric="precomputed")
        if 1 < len(set(labels[rows])) < len(rows)
        else np.nan
        for labels in partitions
    ]


def centres(X: np.ndarray, labels: np.ndarray, clusters: int) -> np.ndarray:
    return np.stack([X[labels == cluster].mean(axis=0) for cluster in range(clusters)])


def typical_first(X: np.ndarray, members: np.ndarray, metric: str) -> np.ndarray:
    """A cluster's images in order of their distance from its mean."""
    mean = X[members].mean(axis=0, keepdims=True)
    return members[np.argsort(pairwise(mean, metric, X[members])[0], kind="stable")]


def centre_tree(centres: np.ndarray, metric: str) -> np.ndarray:
    """Average linkage between the clusters' means, in SciPy's format."""
    return linkage(squareform(pairwise(centres, metric)), "average")


def flat_map(X: np.ndarray, metric: str) -> np.ndarray:
    """Classical multidimensional scaling to two dimensions."""
    squares = pairwise(X, metric) ** 2
    inner = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares) / 2
    values, vectors = eigh(inner, subset_by_index=(len(X) - 2, len(X) - 1))
    return (vectors * np.sqrt(values.clip(0)))[:, ::-1]
