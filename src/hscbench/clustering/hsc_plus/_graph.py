"""Stage 2: the sparse graph of neighbours, and the graphs between groups of its nodes."""

import numpy as np
from scipy.sparse import csr_array

from hscbench.clustering.hsc_plus._space import Neighbours
from hscbench.clustering.hsc_plus.design import Design
from hscbench.support.jit import kernel
from hscbench.support.strips import map_strips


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
        edges, count, order = self.edges, groups.max() + 1, np.argsort(groups, kind="stable")
        parts = _contract(edges.indptr, edges.indices, edges.data, groups, order, count)
        return Graph(csr_array(parts, shape=(count, count)), np.bincount(groups, self.volumes))

    def leaving(self, labels: np.ndarray) -> np.ndarray:
        """Each node's weight to other clusters. The sum is the partition's cut."""
        return _leaving(self.edges.indptr, self.edges.indices, self.edges.data, labels)


def neighbour_edges(neighbours: Neighbours, components: np.ndarray, design: Design) -> csr_array:
    """Edges that weigh by rank, the same for dense and sparse rows. None joins two components."""
    indices, distances = neighbours
    # Where distances grow fast with the rank, as along a chain of poses or among small classes,
    # only the first few neighbours can be trusted.
    typical = np.median(distances[: design.sample], axis=0)
    closest = typical[: design.smallest - 1].max(initial=0)
    nearness = np.divide(closest, typical, np.ones_like(typical), where=typical > 0)
    by_rank = nearness.clip(0.05, 1) ** design.decay / (np.arange(len(typical)) + 2)
    by_rank /= by_rank.sum()
    weights = map_strips(
        lambda rows: _weights(indices, rows, components, by_rank, design.mutual),
        np.arange(len(indices)),
        design.sample,
    )
    edges = from_lists(indices, weights)
    return csr_array(edges + edges.T)


def from_lists(indices: np.ndarray, weights: np.ndarray) -> csr_array:
    """The matrix whose row i has these weights in the columns `indices[i]`."""
    n, count = indices.shape
    starts = np.arange(n + 1, dtype=np.int32 if 2 * indices.size < 2**31 else np.int64) * count
    columns = indices.astype(starts.dtype).ravel()
    matrix = csr_array((weights.astype(np.float32).ravel(), columns, starts), shape=(n, n))
    matrix.eliminate_zeros()
    return matrix


@kernel
def _weights(
    indices: np.ndarray, rows: np.ndarray, components: np.ndarray, by_rank: np.ndarray, bonus: float
) -> np.ndarray:
    weights = np.zeros((len(rows), len(by_rank)), np.float32)
    for row, i in enumerate(rows):
        for rank, j in enumerate(indices[i]):
            back = 0
            for place in range(len(by_rank)):
                back += (place + 1) * (indices[j, place] == i)
            mutual = np.sqrt(by_rank[rank] * by_rank[back - 1]) if back else 0.0
            weights[row, rank] = (by_rank[rank] + bonus * mutual) * (components[i] == components[j])
    return weights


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


@kernel
def _leaving(
    starts: np.ndarray, columns: np.ndarray, weights: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    leaving = np.zeros(len(labels))
    for node in range(len(labels)):
        for edge in range(starts[node], starts[node + 1]):
            leaving[node] += weights[edge] * (labels[columns[edge]] != labels[node])
    return leaving
