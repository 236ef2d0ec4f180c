"""The tree above and below the clusters of `hsc_plus`."""

from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster

from hscbench.clustering.base import in_order_of_appearance
from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.clustering.hsc_plus._partitioner import Partitioner
from hscbench.clustering.hsc_plus._views import find_neighbours
from hscbench.errors import InputError
from hscbench.support.groups import group_means, without_gaps

# Of a merge, in the order in which they are made.
INSIDE_ADJACENT, INSIDE_APART, BETWEEN_ADJACENT, BETWEEN_APART = range(4)


class Hierarchy:
    """Small groups of rows, merged two at a time. One level of the tree is the fitted clusters.

    Groups with the most edges for their sizes merge first, and those without edges by their means.

    Attributes
    ----------
    leaves : ndarray of shape (n,)
        Each row's small group, from 0 to m − 1.
    linkage : ndarray of shape (m − 1, 4)
        The merges in SciPy's format, for `dendrogram`. A height is the merge's number, from 1.

    Examples
    --------
    >>> from hscbench import HSCPlus
    >>> tree = HSCPlus(2).fit([[0], [1], [10], [11], [100], [101]]).hierarchy_
    >>> tree.cut(3).tolist()
    [0, 0, 1, 1, 2, 2]
    """

    def __init__(self, found: Partitioner, labels: np.ndarray, node_of: np.ndarray) -> None:
        # A small group that lies in two clusters makes two leaves.
        codes, leaves = np.unique(found.groups + len(labels) * labels, return_inverse=True)
        self.leaves, self._clusters = leaves[node_of], codes // len(labels)
        self._graph = found.graph.contract(leaves)
        self._means = group_means(found.coordinates, leaves)

    def cut(self, n_clusters: int) -> NDArray[np.intp]:
        """Each row's cluster at the level that has so many, from 1 to m."""
        most = len(self._clusters)
        if not isinstance(n_clusters, Integral) or not 1 <= n_clusters <= most:
            raise InputError(f"The tree has from 1 to {most:,} clusters, not {n_clusters!r}.")
        if n_clusters == most:
            return in_order_of_appearance(self.leaves)
        labels = fcluster(self.linkage, most - n_clusters, "distance")
        return in_order_of_appearance(labels[self.leaves])

    @cached_property
    def linkage(self) -> NDArray[np.float64]:
        merging = _Merging(self._graph, self._means, self._clusters)
        for stage in (INSIDE_ADJACENT, INSIDE_APART, BETWEEN_ADJACENT, BETWEEN_APART):
            while merging.merge_round(stage):
                pass
        return merging.linkage()


class _Merging:
    """Rounds in which all pairs merge that are each other's first choice."""

    def __init__(self, graph: Graph, means: np.ndarray, clusters: np.ndarray) -> None:
        self.graph, self.means, self.clusters = graph, means, clusters
        self.leaves = len(graph)
        self.names = np.arange(self.leaves)  # of the nodes that are left, in the order made
        self.children: list[tuple[int, int]] = []
        self.levels = [(INSIDE_ADJACENT, -np.inf)] * self.leaves

    def merge_round(self, stage: int) -> bool:
        a, b, gaps = self._offers(stage)
        a, b = np.minimum(a, b), np.maximum(a, b)
        order = np.lexsort((b, a, gaps))
        a, b, gaps, places = a[order], b[order], gaps[order], np.arange(len(order))
        first = np.full(len(self.names), len(order))
        np.minimum.at(first, np.append(a, b), np.tile(places, 2))
        chosen = (first[a] == places) & (first[b] == places)
        if not chosen.any():
            return False
        a, b, joined = a[chosen], b[chosen], np.arange(len(self.names))
        for left, right, gap in zip(self.names[a], self.names[b], gaps[chosen], strict=True):
            self.children.append((left, right))
            self.levels.append(max((stage, gap), self.levels[left], self.levels[right]))
        self.names[a], joined[b] = np.arange(len(self.levels) - len(a), len(self.levels)), a
        joined = without_gaps(joined)
        self.graph, self.means = self.graph.contract(joined), group_means(self.means, joined)
        self.names, self.clusters = np.delete(self.names, b), np.delete(self.clusters, b)
        return True

    def _offers(self, stage: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pairs that may merge at this stage, and how far apart each is."""
        clusters = self.clusters if stage < BETWEEN_ADJACENT else np.zeros_like(self.clusters)
        if stage in (INSIDE_ADJACENT, BETWEEN_ADJACENT):
            a, b, weights = self.graph.edge_list()
            allowed = (a < b) & (clusters[a] == clusters[b])
            gaps = self.graph.volumes[a] * self.graph.volumes[b] / weights
            return a[allowed], b[allowed], gaps[allowed]
        a, b, gaps = np.arange(len(clusters)), np.arange(len(clusters)), np.zeros(len(clusters))
        for cluster in np.flatnonzero(np.bincount(clusters) > 1):
            members = np.flatnonzero(clusters == cluster)
            nearest, distances = find_neighbours(self.means[members], "euclidean", count=1)
            b[members], gaps[members] = members[nearest[:, 0]], distances[:, 0]
        return a[a != b], b[a != b], gaps[a != b]

    def linkage(self) -> np.ndarray:
        order = sorted(range(len(self.levels)), key=self.levels.__getitem__)
        number = np.argsort(order)
        merges, sizes = np.zeros((self.leaves - 1, 4)), [1] * self.leaves
        for step, name in enumerate(order[self.leaves :]):
            left, right = sorted(number[[*self.children[name - self.leaves]]])
            sizes.append(sizes[left] + sizes[right])
            merges[step] = left, right, step + 1, sizes[-1]
        return merges
