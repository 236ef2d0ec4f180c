"""Stage 4: k communities, or more of them merged down to k, whichever the graph bears out."""

import math
from functools import partial
from operator import call

import numpy as np
from scipy.sparse import csr_array

from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.clustering.hsc_plus._leiden import KEEPING_ALL, leiden, loss, move_nodes
from hscbench.clustering.hsc_plus._linkage import cut_tree, merges
from hscbench.clustering.hsc_plus._nodes import Nodes
from hscbench.support.groups import group_sums
from hscbench.support.linear_algebra import unit_rows
from hscbench.support.parallel import thread_map

CLOSE_ENOUGH = 1.1  # two resolutions


def k_clusters(nodes: Nodes, k: int, rng: np.random.Generator) -> np.ndarray:
    """Modularity cuts a large class in pieces. Where merging mends that, borders are thinner."""
    alone = np.arange(len(nodes.graph))
    if len(alone) < nodes.design.smallest * k:  # ranks say too little, so distances decide
        return _Merger(nodes, alone)(alone, k)
    first, second = rng.spawn(2)
    ways = partial(_even, nodes, k, first), partial(_merged, nodes, k, second)
    even, merged = thread_map(call, ways)
    thinner = border(nodes.graph, merged) < nodes.design.saving * border(nodes.graph, even)
    return merged if thinner else even


def border(graph: Graph, labels: np.ndarray) -> float:
    """The weight that leaves a random image's cluster, over the chance that two images lie apart.

    A cut through a large class counts much, as it does in the ARI, and one around a small class
    little. Without the divisor, splitting scraps from one giant cluster would always do well.
    """
    volumes = np.bincount(labels, graph.volumes)
    return float(graph.leaving(labels) @ volumes[labels] / (1 - volumes @ volumes or 1))


def _even(nodes: Nodes, k: int, rng: np.random.Generator) -> np.ndarray:
    """The best of a few runs of Leiden, at a resolution that gives k communities."""
    graph, groups = nodes.leaves(k)
    first, resolution = _communities(graph, k, k + k // 50, rng)
    starts = [None if again else first for again in range(nodes.design.restarts)]
    merge = _Merger(nodes, groups)
    runs = [
        move_nodes(graph, merge(labels, k), resolution, rng, KEEPING_ALL)
        for labels in (first, *(leiden(graph, resolution, rng, 2, start) for start in starts))
        if labels.max() + 1 >= k
    ]
    best = min(runs, key=lambda labels: loss(graph, labels, resolution))
    return move_nodes(nodes.graph, best[groups], resolution, rng, KEEPING_ALL)


def _merged(nodes: Nodes, k: int, rng: np.random.Generator) -> np.ndarray:
    """Several communities for each cluster, merged by average linkage."""
    count = min(nodes.design.pieces * k, len(nodes.graph) // 2)
    graph, groups = nodes.leaves(count)
    labels = _Merger(nodes, groups)(_communities(graph, count, count + count // 5, rng)[0], k)
    return move_nodes(nodes.graph, labels[groups], nodes.design.least_resolution, rng, KEEPING_ALL)


def _communities(
    graph: Graph, count: int, most: int, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """From `count` to `most` communities if that can be, and the resolution that gave them."""
    low, high, resolution, enough = 0.0, math.inf, count / 4, np.arange(len(graph))
    while count < len(graph) and high > max(CLOSE_ENOUGH * low, 1 / len(graph) ** 2):
        labels = leiden(graph, resolution, rng, passes=1)
        found = labels.max() + 1
        if found < count:
            low = resolution
        else:
            high, enough = resolution, labels
        if count <= found <= most:
            break
        step = max(CLOSE_ENOUGH, count / found, found / count) ** 2
        resolution = low * step if high == math.inf else math.sqrt(low * high) or high / step
    return enough, resolution if high == math.inf else high


class _Merger:
    """Average linkage of communities' means, under the cosine if that is the metric."""

    def __init__(self, nodes: Nodes, groups: np.ndarray) -> None:
        members = csr_array((np.ones(len(groups), np.float32), (groups, nodes.stand_in)))
        self.sums = members @ nodes.points[: members.shape[1]]
        self.sizes, self.angular = np.bincount(groups), nodes.angular

    def __call__(self, labels: np.ndarray, k: int) -> np.ndarray:
        if labels.max() + 1 == k:
            return labels
        means = group_sums(self.sums, labels) / np.bincount(labels, self.sizes)[:, None]
        return cut_tree(merges(unit_rows(means) if self.angular else means), k)[labels]
