"""The sparse graph that `hsc_plus` works on, and the sums over groups of its nodes."""

import numpy as np
from scipy.sparse import csc_array, csr_array

NEIGHBOURS = 25
ONE_WAY = 0.03  # enough to attach an outlier, too little to let a hub tie classes together


def neighbour_count(n: int, n_clusters: int) -> int:
    """`NEIGHBOURS`, or fewer where that many would not fit in a cluster of average size."""
    return min(NEIGHBOURS, n // n_clusters - 1)


def rank_weights(neighbours: np.ndarray) -> csr_array:
    """Row i weighs i's neighbours from 1 down, by rank: no scale or density changes that."""
    n, count = neighbours.shape
    weights = np.tile(1 - np.arange(count) / count, n)
    return csr_array((weights, neighbours.flatten(), np.arange(n + 1) * count), shape=(n, n))


def mutual_graph(neighbours: np.ndarray) -> csr_array:
    """Symmetric weights: strong where each of two nodes ranks the other high, else faint."""
    ranks = rank_weights(neighbours)
    return csr_array(ranks * ranks.T + ONE_WAY * (ranks + ranks.T))


def membership(groups: np.ndarray) -> csc_array:
    """A 0/1 matrix with a row for each group and a column for each node."""
    n = len(groups)
    return csc_array((np.ones(n, np.float32), groups, np.arange(n + 1)), (groups.max() + 1, n))


def group_means(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean row of each group. Groups are numbered from 0, and none is empty."""
    return membership(groups) @ X / np.bincount(groups).astype(X.dtype)[:, None]


def contract(graph: csr_array, groups: np.ndarray) -> csr_array:
    """The graph between groups, with the weight inside each on its diagonal."""
    members = membership(groups)
    return members.tocsr() @ graph @ members.T
