"""Distinct rows with their graph, and the choice of how to cluster them."""

import numpy as np

from hscbench.clustering.agglomerative.linkage import agglomerate
from hscbench.clustering.hsc_plus._bursts import SIZE_SPREAD, fold_bursts
from hscbench.clustering.hsc_plus._communities import coarsen, communities
from hscbench.clustering.hsc_plus._components import find_components
from hscbench.clustering.hsc_plus._graph import neighbour_graph
from hscbench.clustering.hsc_plus._structure import has_structure, join_without_valleys
from hscbench.clustering.hsc_plus._views import (
    MetricView,
    find_neighbours,
    is_flat,
    learnt_view,
)
from hscbench.distances.matrix import pairwise
from hscbench.support.groups import group_means, without_gaps

VIEW_SHARES = (0.7, 1)  # of the edges: the metric's view, and the learnt one
FEWEST_PER_CLUSTER = 4  # with fewer, ranks say too little, and the distances themselves decide
MANY_COMPONENTS = 30
LARGEST_BURST = 0.1  # of the rows, if all of them lie in bursts and k is unknown


class Partitioner:
    """Distinct rows in the metric's view. Its nodes are the rows, with each burst as one."""

    def __init__(
        self,
        rows: np.ndarray,
        images: np.ndarray,
        view: MetricView,
        n_clusters: int | None,
        rng: np.random.Generator,
    ) -> None:
        """`images` counts each row's copies. The rows are in random order."""
        self.view, self.n_clusters, self.rng = view, n_clusters, rng
        self.nodes, self.node_of, self.neighbours = fold_bursts(rows, view.metric, n_clusters)
        self.components = find_components(self.neighbours, np.bincount(self.node_of, images))
        self.coordinates = view.coordinates(self.nodes)
        self.learnt = learnt_view(self.coordinates, self.neighbours)
        lists = [self.neighbours, find_neighbours(self.learnt, "euclidean")]
        self.graph = neighbour_graph(lists, VIEW_SHARES, self.components)
        self.coarse, self.groups = coarsen(self.graph, n_clusters or 1, rng)

    def cluster(self) -> np.ndarray:
        """Each node's cluster."""
        k, components = self.n_clusters, self.components
        if k is None:
            return self._with_any_count()
        if k == 1:
            return np.zeros_like(components)
        if k == components.max() + 1:
            return components
        if k < components.max() + 1:
            return self._with_spare_components(k)
        if len(components) < FEWEST_PER_CLUSTER * k:
            return self._by_average_linkage(k)
        return communities(self.graph, self.coarse, self.groups, self.learnt, k, self.rng)

    def _with_any_count(self) -> np.ndarray:
        sizes, flat = np.bincount(self.components), is_flat(self.nodes, self.view.metric)
        # Many small components are bursts if they form clusters themselves, and otherwise classes.
        if len(sizes) > MANY_COMPONENTS and sizes.max() < LARGEST_BURST * sizes.sum() and not flat:
            labels = self._cluster_components(None)
            if labels.any():
                return labels
        labels = communities(self.graph, self.coarse, self.groups, self.learnt, None, self.rng)
        if flat:
            return join_without_valleys(self.neighbours, self.components, labels)
        first_members = np.unique(labels, return_index=True)[1]
        for component in np.flatnonzero(np.bincount(self.components[first_members]) > 1):
            members = self.components == component
            if not has_structure(self.coordinates[members], self.rng):
                labels[members] = labels[members][0]
        return without_gaps(labels)

    def _with_spare_components(self, k: int) -> np.ndarray:
        """There are more components than clusters, so some components are no classes."""
        sizes = np.bincount(self.components)
        large = (sizes > SIZE_SPREAD * np.sort(sizes)[-k - 1])[self.components]
        largest = self.coordinates[self.components == sizes.argmax()]
        if large.sum() < max(k, len(large) / 2) or not has_structure(largest, self.rng):
            return self._cluster_components(k)
        # The classes lie within the large components, and the small ones are oddities beside them.
        labels = self._cluster_rows(self.nodes[large], k)
        nearest = find_neighbours(self.nodes[large], self.view.metric, self.nodes[~large], count=1)
        result = np.empty_like(self.components)
        result[large], result[~large] = labels, labels[nearest.indices[:, 0]]
        return result

    def _cluster_components(self, k: int | None) -> np.ndarray:
        """The graph cannot say which components belong together, but their means can."""
        return self._cluster_rows(group_means(self.nodes, self.components), k)[self.components]

    def _cluster_rows(self, rows: np.ndarray, k: int | None) -> np.ndarray:
        part = Partitioner(rows, np.ones(len(rows)), self.view, k, self.rng)
        return part.cluster()[part.node_of]

    def _by_average_linkage(self, k: int) -> np.ndarray:
        rows, metric = self.nodes.astype(float), self.view.metric
        return agglomerate(
            rows,
            pairwise(rows, metric),
            np.arange(len(rows)),
            metric=metric,
            linkage="average",
            constraint=1.0,
            n_clusters=k,
        )[0]
