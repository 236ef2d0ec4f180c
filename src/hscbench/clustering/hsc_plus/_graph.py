"""The sparse graph that `hsc_plus` works on, and the graphs between groups of its nodes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from hscbench.clustering.hsc_plus._views import SAMPLE, Neighbours
from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_map
from hscbench.support.strips import map_strips

RANK_OFFSET = 2
DISTANCE_DECAY = 3
MUTUAL = 3  # how much more an edge counts if both ends list each other


class Graph:
    """Symmetric weights that sum to 1. A node's volume is the weight that it holds."""

    def __init__(self, edges: csr_array, volumes: np.ndarray | None = None) -> None:
        if volumes is None:
            volumes = (edges @ np.ones(edges.shape[0], edges.dtype)).astype(float)
            total = volumes.sum() or 1
            edges.data /= total
            volumes /= total
        self.edges, self.volumes = edges, volumes

    def __len__(self) -> int:
        return len(self.volumes)

    def contract(self, groups: np.ndarray) -> Graph:
        """The graph between groups, with the weight inside each on its diagonal."""
        return Graph(contract(self.edges, groups), np.bincount(groups, self.volumes))

    def edge_list(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Both ends and the weight of each edge between different nodes, in both directions."""
        edges = self.edges.tocoo()
        between = edges.row != edges.col
        return edges.row[between], edges.col[between], edges.data[between]

    def walk(self, values: np.ndarray, steps: int) -> np.ndarray:
        """Each node's mean of `values`, over the nodes at which a random walk from it ends."""
        edges = self.edges
        for _ in range(steps):
            step = partial(_step, edges.indptr, edges.indices, edges.data, values)
            values = map_strips(step, np.arange(len(self)), height=4096)
        return values

    def share_inside(self, labels: np.ndarray) -> np.ndarray:
        """The share of each node's weight that lies in its own cluster; 1 if it has no edges."""
        return _share_inside(self.edges.indptr, self.edges.indices, self.edges.data, labels)


def neighbour_graph(
    lists: Sequence[Neighbours], shares: Sequence[float], components: np.ndarray
) -> Graph:
    """Edges from each view's lists of neighbours. None joins two components."""

    def one_way(view: int) -> csr_array:
        indices, distances = lists[view]
        by_rank = rank_weights(distances)
        weights = _with_mutual_bonus(indices.astype(np.int32), shares[view] * by_rank, MUTUAL)
        if components.any():
            weights *= components[indices] == components[:, None]
        return from_lists(indices, weights)

    first, *others = thread_map(one_way, range(len(lists)))
    edges = sum(others, first)
    return Graph(csr_array(edges + edges.T))


def rank_weights(distances: np.ndarray) -> np.ndarray:
    """The weight of a neighbour at each rank. It is the same for all rows, dense or sparse.

    It falls faster where the typical distance grows fast with the rank: along a chain of poses,
    or among small classes, only the first few neighbours can be trusted.
    """
    ranks = np.arange(distances.shape[1])
    typical = np.median(distances[:SAMPLE], axis=0)
    nearness = np.divide(
        typical[:3].max(initial=0), typical, np.ones(len(ranks)), where=typical > 0
    )
    weights = nearness.clip(0.05, 1) ** DISTANCE_DECAY / (RANK_OFFSET + ranks)
    return (weights / weights.sum()).astype(np.float32)


def from_lists(indices: np.ndarray, weights: np.ndarray) -> csr_array:
    """The matrix whose row i has these weights in the columns `indices[i]`."""
    n, count = indices.shape
    starts = np.arange(n + 1, dtype=np.int32 if 4 * indices.size < 2**31 else np.int64) * count
    columns = indices.astype(starts.dtype).ravel()
    matrix = csr_array((weights.astype(np.float32).ravel(), columns, starts), shape=(n, n))
    matrix.eliminate_zeros()
    return matrix


@kernel
def _with_mutual_bonus(indices: np.ndarray, by_rank: np.ndarray, bonus: float) -> np.ndarray:
    n, count = indices.shape
    weights = np.empty((n, count), np.float32)
    for i in range(n):
        for rank in range(count):
            theirs, back = indices[indices[i, rank]], 0
            for place in range(count):
                back += (place + 1) * (theirs[place] == i)
            mutual = np.sqrt(by_rank[rank] * by_rank[back - 1]) if back else 0.0
            weights[i, rank] = by_rank[rank] + bonus / 2 * mutual
    return weights


def contract(edges: csr_array, groups: np.ndarray) -> csr_array:
    """The weights between groups, with the weight inside each on the diagonal."""
    count = groups.max() + 1
    order = np.argsort(groups, kind="stable")
    parts = _contract(edges.indptr, edges.indices, edges.data, groups.astype(np.intp), order, count)
    return csr_array(parts, shape=(count, count))


@kernel
def _contract(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray,
    order: np.ndarray,
    count: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    new_starts, totals = np.zeros(count + 1, starts.dtype), np.zeros(count)
    new_columns, new_weights = np.empty(len(columns) + 1, columns.dtype), np.empty_like(weights)
    used = 0
    for place, node in enumerate(order):
        for edge in range(starts[node], starts[node + 1]):
            other = groups[columns[edge]]
            new_columns[used] = other  # kept only if it is new, which saves a branch
            used += totals[other] == 0
            totals[other] += weights[edge]
        group = groups[node]
        if place == len(order) - 1 or groups[order[place + 1]] != group:
            new_starts[group + 1] = used
            for edge in range(new_starts[group], used):
                new_weights[edge], totals[new_columns[edge]] = totals[new_columns[edge]], 0
    return new_weights[:used].copy(), new_columns[:used].copy(), new_starts


@kernel(fastmath={"contract"})
def _step(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    values: np.ndarray,
    nodes: np.ndarray,
) -> np.ndarray:
    means = np.zeros((len(nodes), values.shape[1]), values.dtype)
    for place, node in enumerate(nodes):
        mean, total = means[place], weights[starts[node] : starts[node + 1]].sum()
        for edge in range(starts[node], starts[node + 1]):
            share, other = weights[edge] / total, values[columns[edge]]
            for column in range(len(mean)):
                mean[column] += share * other[column]
        if total == 0:
            mean[:] = values[node]
    return means


@kernel
def _share_inside(
    starts: np.ndarray, columns: np.ndarray, weights: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    shares = np.ones(len(labels))
    for node in range(len(labels)):
        inside = total = 0.0
        for edge in range(starts[node], starts[node + 1]):
            inside += weights[edge] * (labels[columns[edge]] == labels[node])
            total += weights[edge]
        if total:
            shares[node] = inside / total
    return shares
