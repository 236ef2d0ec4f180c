"""Agglomerative clustering: the paper's `hierarchical`."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering.base import Clusterer, check_positive
from hscbench.clustering.linkage import agglomerate, check_linkage
from hscbench.errors import InputError


class Agglomerative(Clusterer):
    """Merge the two nearest clusters until `n_clusters` remain or they are `threshold` apart.

    Of pairs that are equally near the lowest merges, a cluster being numbered by its first member.

    Parameters
    ----------
    n_clusters : may be None if there is a threshold. With both, the first to be reached stops it.
    linkage : single, complete, average, ward (Euclidean only), centroid (the metric between the
        clusters' means) or constrained (the constrained diameter).
    metric : one of `pairwise`'s.
    threshold : a distance, or None.
    constraint : the constrained diameter's CT.

    Attributes
    ----------
    labels_ : each image's cluster.
    n_clusters_ : how many there are.
    merges_ : the merges made, in SciPy's linkage format; `n_clusters=1` gives the whole tree.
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
            self._distances(X, self.metric, distances),
            np.arange(len(X)),
            metric=self.metric,
            linkage=self.linkage,
            constraint=self.constraint,
            n_clusters=fewest,
            threshold=self.threshold or math.inf,
        )
        self.n_clusters_ = len(X) - len(self.merges_)
        return self
