"""The stages of `hsc_plus`, in their order."""

from typing import NamedTuple

import numpy as np

from hscbench.clustering.hsc_plus._bursts import find_bursts
from hscbench.clustering.hsc_plus._communities import k_clusters
from hscbench.clustering.hsc_plus._copies import distinct_rows
from hscbench.clustering.hsc_plus._count import natural_clusters
from hscbench.clustering.hsc_plus._linkage import cut_tree, merges
from hscbench.clustering.hsc_plus._nodes import Nodes
from hscbench.clustering.hsc_plus._space import are_histograms, as_points
from hscbench.clustering.hsc_plus.design import Design
from hscbench.distances.registry import METRICS
from hscbench.support.groups import group_means
from hscbench.support.parallel import one_blas_thread

LEAST_SHRINKAGE = 0.02  # less is not worth another search for neighbours


class Partition(NamedTuple):
    nodes: Nodes
    node_of: np.ndarray  # for each row
    labels: np.ndarray  # of the nodes
    distinct: np.ndarray  # one row of each vector
    rooted: bool


@one_blas_thread()
def partition(X: np.ndarray, k: int | None, metric: str, seed: int, design: Design) -> Partition:
    rng = np.random.default_rng(seed)
    distinct, node_of = distinct_rows(X, rng)
    rooted = design.roots and are_histograms(X)
    points = as_points(X, distinct, METRICS[metric], rooted)
    while True:
        nodes = Nodes(points, np.bincount(node_of), metric, k, rng, design)
        bursts = find_bursts(nodes, k, rng)
        if bursts.max() + 1 > (1 - LEAST_SHRINKAGE) * len(points):
            return Partition(nodes, node_of, _clusters(nodes, k, rng), distinct, rooted)
        points, node_of = group_means(points, bursts), bursts[node_of]


def _clusters(nodes: Nodes, k: int | None, rng: np.random.Generator) -> np.ndarray:
    """Outliers join their nearest cluster, unless the other points hold fewer than k."""
    if k is None:
        return natural_clusters(nodes, rng)
    outliers = np.flatnonzero(nodes.outliers)
    if len(outliers) and (unused := k - 1 - natural_clusters(nodes, rng).max()) > 0:
        spare = min(unused, len(outliers))
        labels = k_clusters(nodes, k - spare, rng)
        labels[outliers] = k - spare + cut_tree(merges(nodes.points[outliers]), spare)
        if np.bincount(labels).all():  # or else they had a cluster of their own already
            return labels
    return k_clusters(nodes, k, rng)
