"""Communities by the Leiden algorithm (Traag, Waltman and van Eck, 2019), at any penalty of size.

A partition's loss is the weight between its clusters, plus a penalty for each that grows with its
volume. Libraries fix that penalty at the volume squared, which cuts large classes in pieces.
"""

from typing import Any, NamedTuple

import numpy as np

from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.support.groups import without_gaps
from hscbench.support.jit import kernel

FREELY, WITHIN_PARENTS, KEEPING_ALL = range(3)
ROUNDING = 1e-5  # of a node's volume; a move must gain more, or two could undo each other for ever


class Penalty(NamedTuple):
    """A cluster costs resolution × volume^(1 + 2^−roots). With no roots, that is modularity."""

    resolution: float
    roots: int = 0


@kernel(inline="always")
def cost(penalty: Penalty, volume: Any) -> Any:
    factor = volume
    for _ in range(penalty.roots):
        factor = np.sqrt(factor)
    return penalty.resolution * volume * factor


def loss(graph: Graph, labels: np.ndarray, penalty: Penalty) -> float:
    """The weight between clusters, plus their penalties."""
    clusters = graph.contract(labels)
    return float(clusters.edge_list()[2].sum(dtype=float) + cost(penalty, clusters.volumes).sum())


def leiden(
    graph: Graph,
    penalty: Penalty,
    rng: np.random.Generator,
    passes: int,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Labels of low loss. The first pass improves on `start`, or on single nodes."""
    labels = np.arange(len(graph)) if start is None else start
    for _ in range(passes):
        level, node_of = graph, np.arange(len(graph))
        while True:
            labels = move_nodes(level, labels, penalty, rng, FREELY)
            parts = move_nodes(level, labels, penalty, rng, WITHIN_PARENTS)
            if parts.max() + 1 == len(level):
                break
            parents = np.empty(parts.max() + 1, np.intp)
            parents[parts] = labels
            level, labels, node_of = level.contract(parts), parents, parts[node_of]
        labels = labels[node_of]
    return labels


def move_nodes(
    graph: Graph, labels: np.ndarray, penalty: Penalty, rng: np.random.Generator, how: int
) -> np.ndarray:
    """Labels after moving nodes, one at a time, to the cluster where each lowers the loss most.

    `KEEPING_ALL` neither empties a cluster nor starts one. `WITHIN_PARENTS` starts from single
    nodes, and lets each that is still alone join a part of its own cluster.
    """
    moved = np.arange(len(graph)) if how == WITHIN_PARENTS else labels.copy()
    edges, queue = graph.edges, rng.permutation(len(graph))
    _move(
        edges.indptr, edges.indices, edges.data, graph.volumes, penalty, queue, how, labels, moved
    )
    return without_gaps(moved)


@kernel
def _move(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    volumes: np.ndarray,
    penalty: Penalty,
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
            other = columns[edge]
            if other != node and (how != WITHIN_PARENTS or parents[other] == parents[node]):
                met[count] = label = labels[other]  # kept only if it is new, which saves a branch
                count += pull[label] == 0
                pull[label] += 2 * weights[edge]
        totals[own] = 0 if alone else max(totals[own] - volume, 0)
        best, most = own, pull[own] + ROUNDING * volume - _extra_cost(penalty, totals[own], volume)
        for label in met[:count]:
            if pull[label] > most:
                gain = pull[label] - _extra_cost(penalty, totals[label], volume)
                if gain > most:
                    best, most = label, gain
            pull[label] = 0
        if how == FREELY and not alone and most < -cost(penalty, volume):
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


@kernel(inline="always")
def _extra_cost(penalty: Penalty, total: float, volume: float) -> float:
    return cost(penalty, total + volume) - cost(penalty, total)
