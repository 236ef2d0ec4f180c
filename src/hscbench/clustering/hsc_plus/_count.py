"""Stage 5: the number of clusters, where it is not given."""

import math

import numpy as np
from scipy.special import softmax

from hscbench.clustering.hsc_plus._communities import k_clusters
from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.clustering.hsc_plus._leiden import leiden, loss
from hscbench.clustering.hsc_plus._nodes import Nodes
from hscbench.clustering.hsc_plus._space import on_sphere
from hscbench.clustering.hsc_plus._structure import has_structure, join_without_valleys
from hscbench.support.groups import group_means, group_sums, without_gaps
from hscbench.support.parallel import thread_map

STEPS = 2, 16  # the shortest and the longest random walk


def natural_clusters(nodes: Nodes, rng: np.random.Generator) -> np.ndarray:
    """Clusters at the estimated k, less those borders that a single blob would show too."""
    labels = k_clusters(nodes, _estimate_count(nodes, rng), rng)
    if nodes.space.flat:
        return join_without_valleys(nodes.rows, nodes.components, labels, nodes.design)
    first_members = np.unique(labels, return_index=True)[1]
    for component in np.flatnonzero(np.bincount(nodes.components[first_members]) > 1):
        members = nodes.components == component
        if not has_structure(nodes.points[members & ~nodes.outliers], rng, nodes.design):
            labels[members] = labels[members][0]
    return without_gaps(labels)


def _estimate_count(nodes: Nodes, rng: np.random.Generator) -> int:
    """The mean count along a ladder of resolutions, weighted by silhouette and modularity.

    Where several are about as good, the very best would leap among them from seed to seed.
    """
    design, (graph, groups) = nodes.design, nodes.leaves(1)
    silhouette = _Silhouette(nodes, graph, groups)

    def rung(step: int, rng: np.random.Generator) -> tuple[int, float]:
        labels = leiden(graph, design.least_resolution * math.sqrt(2) ** step, rng, passes=2)
        return labels.max() + 1, silhouette(labels) - loss(graph, labels, resolution=1) / 2

    rungs: list[tuple[int, float]] = []
    while True:
        steps = enumerate(rng.spawn(2), len(rungs))
        rungs += thread_map(lambda each: rung(*each), steps)
        counts, scores = np.array(rungs).T
        weights = softmax(scores / design.tolerance)
        too_fine = counts[-1] >= min(len(groups) / design.smallest, len(graph))
        if too_fine or (counts[-1] > 1 and weights[-1] < 1e-4):
            return round(math.exp(weights @ np.log(counts)))


class _Silhouette:
    """Rousseeuw's score, by the cosine between leaves that a random walk has smoothed.

    Smoothing draws each towards the middle of its cluster, whatever the cluster's shape. A walk
    leaves its cluster after about 1 / cut steps, so that sets how long it may be.
    """

    def __init__(self, nodes: Nodes, graph: Graph, groups: np.ndarray) -> None:
        self.graph, self.design, self.sizes = graph, nodes.design, np.bincount(groups)
        self.walked = [group_means(nodes.rows[nodes.stand_in, 1:], groups).astype(float)]
        volumes = graph.volumes[:, None]
        for _ in range(STEPS[1]):
            rows = self.walked[-1]
            self.walked.append(
                np.divide(graph.edges @ rows, volumes, rows.copy(), where=volumes > 0)
            )

    def _rows(self, labels: np.ndarray) -> np.ndarray:
        steps = self.design.smoothing / max(self.graph.leaving(labels).sum(), 1e-12)
        rows = self.walked[round(np.clip(steps, *STEPS))]
        rows = rows - np.average(rows, axis=0, weights=self.sizes)
        radius = np.linalg.norm(rows) / np.sqrt(len(rows)) or 1
        return on_sphere(rows / radius, self.design.lift)

    def __call__(self, labels: np.ndarray) -> float:
        """From −1 to 1. One cluster scores −1."""
        if not labels.any():
            return -1
        rows, sizes = self._rows(labels), np.bincount(labels, self.sizes)
        means = group_sums(rows * self.sizes[:, None], labels) / sizes[:, None]
        distances, own = 1 - rows @ means.T, (np.arange(len(labels)), labels)
        # A leaf is not compared with itself, or else a cluster for each would score 1.
        others = sizes[labels] - self.sizes
        inside = distances[own] * sizes[labels] / np.maximum(others, 1)
        distances[own] = np.inf
        outside = distances.min(axis=1)
        scores = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-12)
        return float(np.average(scores * (others > 0), weights=self.sizes))
