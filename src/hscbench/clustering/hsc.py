"""The hierarchical spectral clustering of Yang, Wang and Li: the paper's `hsc`."""

from collections.abc import Callable
from functools import cache, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from hscbench.clustering.base import Clusterer, check_positive, one_thread, split_largest
from hscbench.clustering.bisection import bisect, check_bisection
from hscbench.clustering.eigen import SPECTRAL_MATRICES
from hscbench.clustering.linkage import agglomerate, check_linkage
from hscbench.clustering.sigma import MODE_BINS, check_sigma, choose_sigma, first_copies
from hscbench.distances import pairwise
from hscbench.errors import InputError
from hscbench.parallel import thread_count, thread_map

UNGROUPED = -1
ONE_THREAD_UP_TO = 1500  # images; a larger cut uses every core itself


class HSC(Clusterer):
    """Cut the collection in two; then group the largest cluster, and cut its groups' centres.

    Parameters
    ----------
    metric, sigma, cut, laplacian : as in `ShiMalik`. Centres get σ from their own distances.
    linkage, constraint : how a cluster is grouped, as in `Agglomerative`.
    threshold : grouping stops at this multiple of the collection's mean distance.
    weighted : whether a centre counts once for each image of its group, or just once.

    Attributes
    ----------
    labels_ : each image's cluster.
    groups_ : the number of groups in each round after the first cut.
    sigma_ : the whole collection's σ; for `local`, the median of the σᵢ.
    """

    _matrices = SPECTRAL_MATRICES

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
        check_sigma(self.sigma)
        check_bisection(self.laplacian, self.cut)
        check_linkage(self.linkage, self.metric, self.constraint)
        check_positive("threshold", self.threshold)
        if self.weighted not in (True, False):
            raise InputError(f"weighted must be true or false, not {self.weighted!r}.")
        X = self._vectors(X, self.metric, self.n_clusters)
        distances = self._distances(X, self.metric, distances)
        sigma, first = choose_sigma(self.sigma, distances, X.shape[1]), first_copies(distances)
        n = len(X)
        mean_distance = distances.sum() / max(n * (n - 1), 1)
        self.groups_: list[int] = []

        group_of = np.full(n, UNGROUPED)

        def group(members: np.ndarray) -> None:
            group_of[members], _ = agglomerate(
                X,
                distances,
                members,
                metric=self.metric,
                linkage=self.linkage,
                constraint=self.constraint,
                threshold=self.threshold * mean_distance,
            )

        def split(members: np.ndarray) -> np.ndarray:
            plain_cut = cache(
                partial(bisect, distances, sigma, first[members], self.laplacian, self.cut)
            )
            if len(members) < n:
                # A cluster made of whole groups would merge into just those groups again.
                if group_of[members[0]] == UNGROUPED:
                    # Most rounds leave one group, so an idle core starts on the plain cut.
                    idle_core = thread_count() > 1 and len(members) <= ONE_THREAD_UP_TO
                    tasks: list[Callable[[], object]] = [partial(group, members), plain_cut]
                    thread_map(lambda task: task(), tasks if idle_core else tasks[:1])
                groups = np.unique(group_of[members], return_inverse=True)[1]
                self.groups_.append(int(groups.max()) + 1)
                if groups.any() and (side := self._split_centres(X, members, groups)) is not None:
                    return side
            group_of[members] = UNGROUPED
            return plain_cut()

        with one_thread("blas"):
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
