"""Communities of high modularity, by the Leiden algorithm (Traag, Waltman and van Eck, 2019).

Libraries cannot hold the number of clusters fixed while nodes move, nor share a graph with threads.
"""

import numpy as np

from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.support.groups import without_gaps
from hscbench.support.jit import kernel

FREELY, WITHIN_PARENTS, KEEPING_ALL = range(3)
GROUP_VOLUME = 20  # in nodes; a round of grouping stays well below it
ROUNDING = 1e-5  # of a node's volume; a move must gain more, or two could undo each other for ever


def loss(graph: Graph, labels: np.ndarray, resolution: float) -> float:
    """1 − modularity: the cut, and a penalty that grows with each cluster's volume squared."""
    penalty = resolution * (np.bincount(labels, graph.volumes) ** 2).sum()
    return float(graph.leaving(labels).sum() + penalty)


def leiden(
    graph: Graph,
    resolution: float,
    rng: np.random.Generator,
    passes: int,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Labels of low loss. The first pass improves on `start`, or on single nodes."""
    labels = np.arange(len(graph)) if start is None else start
    for _ in range(passes):
        level, node_of = graph, np.arange(len(graph))
        while True:
            labels = move_nodes(level, labels, resolution, rng, FREELY)
            parts = move_nodes(level, labels, resolution, rng, WITHIN_PARENTS)
            if parts.max() + 1 == len(level):
                break
            parents = np.empty(parts.max() + 1, np.intp)
            parents[parts] = labels
            level, labels, node_of = level.contract(parts), parents, parts[node_of]
        labels = labels[node_of]
    return labels


def coarsen(graph: Graph, rng: np.random.Generator) -> list[tuple[Graph, np.ndarray]]:
    """The graphs between ever larger groups of closely joined nodes, and each node's group."""
    levels, resolution = [(graph, np.arange(len(graph)))], len(graph) / GROUP_VOLUME
    while resolution > 1:
        graph, groups = levels[-1]
        joined = move_nodes(graph, np.zeros(len(graph), np.intp), resolution, rng, WITHIN_PARENTS)
        levels.append((graph.contract(joined), joined[groups]))
        resolution = min((joined.max() + 1) / GROUP_VOLUME, resolution / 2)
    return levels


def move_nodes(
    graph: Graph, labels: np.ndarray, resolution: float, rng: np.random.Generator, how: int
) -> np.ndarray:
    """Labels after moving nodes, one at a time, to the cluster where each lowers the loss most.

    `KEEPING_ALL` neither empties a cluster nor starts one. `WITHIN_PARENTS` starts from single
    nodes, and lets each that is still alone join a part of its own cluster.
    """
    moved = np.arange(len(graph)) if how == WITHIN_PARENTS else labels.copy()
    edges, queue = graph.edges, rng.permutation(len(graph))
    _move(
        edges.indptr,
        edges.indices,
        edges.data,
        graph.volumes,
        resolution,
        queue,
        how,
        labels,
        moved,
    )
    return without_gaps(moved)


@kernel
def _move(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    resolution: float,
    queue: np.ndarray,
    how: int,
    parents: np.ndarray,
    labels: np.ndarray,
) -> None:
    n = len(volumes)
    totals, members = np.zeros(n), np.zeros(n, np.intp)
    for node in range(n):
        totals[labels[node]] += volumes[node]
        members[labels[node]] += 1
    unused = [label for label in range(n) if members[label] == 0]
    pull, met = np.zeros(n), np.empty(n + 1, np.intp)
    waiting, head, tail = np.ones(n, np.bool_), 0, n
    while head < tail:
        node = queue[head % n]
        head, waiting[node] = head + 1, False
        own, volume = labels[node], volumes[node]
        alone = members[own] == 1
        if (how == WITHIN_PARENTS and not alone) or (how == KEEPING_ALL and alone):
            continue
        count = 0
        for edge in range(starts[node], starts[node + 1]):
            # With no branch and no index that could be negative, this is a third quicker.
            other = np.uintp(columns[np.uintp(edge)])
            counts = (other != node) & ((how != WITHIN_PARENTS) | (parents[other] == parents[node]))
            met[np.uintp(count)] = label = np.uintp(labels[other])
            count += counts & (pull[label] == 0)
            pull[label] += counts * weights[np.uintp(edge)]
        totals[own] = 0 if alone else max(totals[own] - volume, 0)
        best, most = own, pull[own] + (ROUNDING - resolution * totals[own]) * volume
        for label in met[:count]:
            gain = pull[label] - resolution * totals[label] * volume
            if gain > most:
                best, most = label, gain
            pull[label] = 0
        if how == FREELY and not alone and most < 0:
            best = unused.pop()
        labels[node] = best
        totals[best] += volume
        members[own] -= 1
        members[best] += 1
        if best != own and how != WITHIN_PARENTS:
            if alone:
                unused.append(own)
            for other in columns[starts[node] : starts[node + 1]]:
                if not waiting[other] and labels[other] != best:
                    waiting[other], queue[tail % n] = True, other
                    tail += 1
