"""Agglomerative clustering: the paper's `hierarchical`."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering.agglomerative.linkage import agglomerate, check_linkage
from hscbench.clustering.base import Clusterer, check_positive
from hscbench.errors import InputError

MATRICES = 1.5  # the distances, and a row for each merged cluster


class Agglomerative(Clusterer):
    """Merge the two nearest clusters until `n_clusters` remain or they are `threshold` apart.

    Of pairs that are equally near the lowest merges, a cluster being numbered by its first member.

    Parameters
    ----------
    n_clusters : int or None, default=2
        May be None if there is a threshold. With both, the first to be reached stops it.
    linkage : {"centroid", "single", "complete", "average", "ward", "constrained"}
        "centroid", the default, is the metric between the clusters' means. "ward" is Euclidean
        only. Neither takes precomputed distances.
    metric : str, default="l1"
        One of `pairwise`'s, or "precomputed" if X is a matrix of distances.
    threshold : float or None, default=None
        Merging stops when the nearest clusters are this far apart.
    constraint : float, default=0.7
        The constrained diameter's CT.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    n_clusters_ : int
    merges_ : ndarray of shape (n − n_clusters_, 4)
        In SciPy's linkage format; `n_clusters=1` gives the whole tree.

    Examples
    --------
    >>> Agglomerative(2, linkage="average").fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int | None = 2,
        linkage: str = "centroid",
        metric: str = "l1",
        threshold: float | None = None,
        constraint: float = 0.7,
    ) -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage
        self.metric = metric
        self.threshold = threshold
        self.constraint = constraint

    def fit(self, X: ArrayLike, y: None = None, distances: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. `distances`, if at hand, is `pairwise(X, metric)`."""
        check_linkage(self.linkage, self.metric, self.constraint)
        if self.threshold is not None:
            check_positive("threshold", self.threshold)
        elif self.n_clusters is None:
            raise InputError("Agglomerative needs n_clusters or a threshold to stop at.")
        fewest = 1 if self.n_clusters is None else self.n_clusters
        X = self._vectors(X, self.metric, fewest)
        self.labels_, self.merges_ = agglomerate(
            X,
            self._distances(X, self.metric, distances, MATRICES),
            np.arange(len(X)),
            metric=self.metric,
            linkage=self.linkage,
            constraint=self.constraint,
            n_clusters=fewest,
            threshold=self.threshold or math.inf,
        )
        self.n_clusters_ = len(X) - len(self.merges_)
        return self
