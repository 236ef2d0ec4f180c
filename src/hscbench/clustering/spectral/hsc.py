"""The hierarchical spectral clustering of Yang, Wang and Li: the paper's `hsc`."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from hscbench.clustering.agglomerative.linkage import agglomerate, check_linkage
from hscbench.clustering.base import Clusterer, check_needs_vectors, check_positive, split_largest
from hscbench.clustering.spectral._bisection import bisect, check_bisection
from hscbench.clustering.spectral._eigen import SPECTRAL_MATRICES
from hscbench.clustering.spectral.sigma import MODE_BINS, check_sigma, choose_sigma, first_copies
from hscbench.distances.matrix import pairwise
from hscbench.errors import InputError
from hscbench.support.parallel import one_blas_thread

UNGROUPED = -1


class HSC(Clusterer):
    """Cut the collection in two; then group the largest cluster, and cut its groups' centres.

    Parameters
    ----------
    n_clusters : int, default=2
        From 1 to the number of distinct rows.
    metric : str, default="l1"
        One of `pairwise`'s.
    sigma : float or str, default="nearest"
        As in `ShiMalik`. Centres get σ from their own distances.
    linkage : str, default="centroid"
    constraint : float, default=0.7
        How a cluster is grouped, as in `Agglomerative`.
    threshold : float, default=1.0
        Grouping stops at this multiple of the collection's mean distance.
    cut : str, default="ncut"
    laplacian : str, default="normalized"
        As in `ShiMalik`.
    weighted : bool, default=False
        Whether a centre counts once for each image of its group, or just once.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        Each row's cluster, numbered from 0 by first members.
    groups_ : list of int
        The number of groups in each round after the first cut.
    sigma_ : float
        The whole collection's σ; for "local", the median of the σᵢ.

    References
    ----------
    Yang Xiaohui, Wang Lili and Li Dengfeng; see docs/paper.md.

    Examples
    --------
    >>> HSC(2).fit_predict([[0], [1], [2], [10], [11], [12]]).tolist()
    [0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "l1",
        sigma: str | float = "nearest",
        linkage: str = "centroid",
        constraint: float = 0.7,
        threshold: float = 1.0,
        cut: str = "ncut",
        laplacian: str = "normalized",
        weighted: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.sigma = sigma
        self.linkage = linkage
        self.constraint = constraint
        self.threshold = threshold
        self.cut = cut
        self.laplacian = laplacian
        self.weighted = weighted

    def fit(self, X: ArrayLike, y: None = None, distances: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. `distances`, if at hand, is `pairwise(X, metric)`."""
        check_needs_vectors("HSC", self.metric)
        check_sigma(self.sigma)
        check_bisection(self.laplacian, self.cut)
        check_linkage(self.linkage, self.metric, self.constraint)
        check_positive("threshold", self.threshold)
        if self.weighted not in (True, False):
            raise InputError(f"weighted must be true or false, not {self.weighted!r}.")
        X = self._vectors(X, self.metric, self.n_clusters)
        distances = self._distances(X, self.metric, distances, SPECTRAL_MATRICES)
        sigma, first = choose_sigma(self.sigma, distances, X.shape[1]), first_copies(distances)
        n = len(X)
        mean_distance = distances.sum() / max(n * (n - 1), 1)
        self.groups_: list[int] = []

        group_of = np.full(n, UNGROUPED)

        def split(members: np.ndarray) -> np.ndarray:
            if len(members) < n:
                # A cluster made of whole groups would merge into just those groups again.
                if group_of[members[0]] == UNGROUPED:
                    group_of[members], _ = agglomerate(
                        X,
                        distances,
                        members,
                        metric=self.metric,
                        linkage=self.linkage,
                        constraint=self.constraint,
                        threshold=self.threshold * mean_distance,
                    )
                groups = np.unique(group_of[members], return_inverse=True)[1]
                self.groups_.append(int(groups.max()) + 1)
                if groups.any() and (side := self._split_centres(X, members, groups)) is not None:
                    return side
            group_of[members] = UNGROUPED
            return bisect(distances, sigma, first[members], self.laplacian, self.cut)

        with one_blas_thread():
            self.labels_ = split_largest(first, self.n_clusters, split)
        self.sigma_ = float(np.median(sigma))
        return self

    def _split_centres(
        self, X: np.ndarray, members: np.ndarray, groups: np.ndarray
    ) -> np.ndarray | None:
        """Which members follow their groups to one side, or None if all the centres coincide."""
        sizes = np.bincount(groups)
        membership = csr_array((np.ones(len(members)), (groups, members)), (len(sizes), len(X)))
        centres = (membership @ X) / sizes[:, None]
        distances = pairwise(centres, self.metric)
        first = first_copies(distances)
        if not first.any():
            return None
        too_few_for_a_histogram = self.sigma == "mode" and len(centres) < MODE_BINS
        rule = "nearest" if too_few_for_a_histogram else self.sigma
        sigma = choose_sigma(rule, distances, X.shape[1])
        if self.weighted:
            return bisect(distances, sigma, first[groups], self.laplacian, self.cut)
        return bisect(distances, sigma, first, self.laplacian, self.cut)[groups]
