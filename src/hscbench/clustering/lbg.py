"""Linde, Buzo and Gray's vector quantiser: `lbg`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering.base import Clusterer, in_order_of_appearance
from hscbench.distances._tiles import distance_tile, pack
from hscbench.errors import InputError
from hscbench.support.linear_algebra import principal_components
from hscbench.support.parallel import one_blas_thread

PERTURBATION = 0.1
MOST_ITERATIONS = 10_000  # each lowers the distortion, so only rounding could keep them going


class LBG(Clusterer):
    """Replace the largest cluster's centre μ by μ(1 ± 0.1), let all centres settle, and repeat.

    Distances are Euclidean.

    Parameters
    ----------
    n_clusters : int, default=2
        From 1 to the number of distinct rows.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    cluster_centers_ : ndarray of shape (n_clusters, d)

    References
    ----------
    Linde, Buzo and Gray, "An algorithm for vector quantizer design".

    Examples
    --------
    >>> LBG(2).fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(self, n_clusters: int = 2) -> None:
        self.n_clusters = n_clusters

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X."""
        X = self._vectors(X, "euclidean", self.n_clusters)
        codebook = _Codebook(X)
        with one_blas_thread():
            while len(codebook.centres) < self.n_clusters:
                codebook.split_largest()
                codebook.settle()
        self.labels_ = in_order_of_appearance(codebook.labels)
        first_members = np.unique(self.labels_, return_index=True)[1]
        self.cluster_centers_ = codebook.centres[codebook.labels[first_members]]
        return self


class _Codebook:
    """Centres, and their distances to the images. Only those that move are measured again."""

    def __init__(self, X: np.ndarray) -> None:
        self.X, self.packed = X, pack(X, "euclidean")
        self.labels = np.zeros(len(X), np.intp)
        self.centres = X.mean(axis=0, keepdims=True)
        self.distances = np.zeros((1, len(X)))

    def split_largest(self) -> None:
        """Give two centres to the largest cluster that is not all copies."""
        for largest in np.argsort(-np.bincount(self.labels), kind="stable"):
            members = self.X[self.labels == largest]
            if (members != members[0]).any():
                break
        centre, pair = self.centres[largest], np.array([largest, len(self.centres)])
        self.centres = np.pad(self.centres, ((0, 1), (0, 0)))
        self.distances = np.pad(self.distances, ((0, 1), (0, 0)))
        self._move(pair, np.outer([1 + PERTURBATION, 1 - PERTURBATION], centre))
        if not np.isin(pair, self.labels).all():
            centred = members - centre
            along = centred @ principal_components(centred.T @ centred)[1][:, 0]
            along *= np.sign(along[np.abs(along).argmax()])
            side = along > max(along.min(), 0)
            self._move(pair, np.stack([members[side].mean(axis=0), members[~side].mean(axis=0)]))

    def settle(self) -> None:
        """Lloyd's iterations, until no image changes its cluster."""
        changed = np.arange(len(self.centres))
        for _ in range(MOST_ITERATIONS):
            before = self.labels
            sizes = np.bincount(before, minlength=len(self.centres))
            if sizes.all():
                self._move(changed, np.stack([self.X[before == c].mean(axis=0) for c in changed]))
                moved = self.labels != before
                changed = np.union1d(before[moved], self.labels[moved])
                if not moved.any():
                    return
            else:  # a centre that lost all its images takes the one that is worst served
                worst = self.distances.min(axis=0).argmax()
                self._move(sizes.argmin(axis=0, keepdims=True), self.X[[worst]])
                changed = np.arange(len(self.centres))
        raise InputError("LBG cannot settle, because some vectors differ by rounding error alone.")

    def _move(self, which: np.ndarray, centres: np.ndarray) -> None:
        """Move some centres, and give each image to its nearest."""
        self.centres[which] = centres
        tile = distance_tile(pack(centres, "euclidean"), self.packed)
        self.distances[which] = tile[:, : len(self.X)]
        self.labels = self.distances.argmin(axis=0)
