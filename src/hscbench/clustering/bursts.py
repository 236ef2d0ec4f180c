"""Bursts of near-copies, which fill each other's neighbour lists and hide all the rest."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.neighbour_graph import (
    NEIGHBOURS,
    group_means,
    membership,
    neighbour_count,
    rank_weights,
)
from hscbench.distances import nearest_neighbours

SMALLEST = 3
MOST_LEAK = 0.2
SIZE_SPREAD = 3
LEAST_SHRINKAGE = 0.02  # less is not worth another search for neighbours
LEAST_DIMENSION = 3
DIMENSION_SAMPLE = 300


def fold_bursts(
    X: np.ndarray, metric: str, n_clusters: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Replace each burst by its mean. Returns the rows left, each old row's, and their neighbours.

    The rows of X are distinct and in random order.
    """
    row_of, largest = np.arange(len(X)), None
    while True:
        count = neighbour_count(len(X), n_clusters)
        neighbours, distances = nearest_neighbours(X, count, metric)
        if count < NEIGHBOURS or (largest is None and _is_flat(X, metric)):
            return X, row_of, neighbours
        groups = closed_groups(neighbours, distances, len(X) // (2 * n_clusters))
        sizes = np.bincount(groups)
        if largest is None:
            # Only k closed groups can be classes, so the next in size is a burst, as are its like.
            next_size = np.sort(sizes)[-n_clusters - 1]
            largest = SIZE_SPREAD * next_size if next_size > 1 else 0
        groups = _only(sizes <= largest, groups)
        if groups.max() + 1 > (1 - LEAST_SHRINKAGE) * len(X):
            return X, row_of, neighbours
        X, row_of = group_means(X, groups), groups[row_of]


def closed_groups(neighbours: np.ndarray, distances: np.ndarray, largest: int) -> np.ndarray:
    """Groups whose members have each other as neighbours; every other node is a group of one.

    Each group joins the one that it is most tied to, round after round, until it is closed.
    """
    n, count = neighbours.shape
    ranks = rank_weights(neighbours)
    # A lone photo may have a burst for its neighbours, but from far outside the burst's own spacing.
    ranks.data *= (distances <= 2 * distances[neighbours, SMALLEST]).ravel()
    ties = csr_array(ranks * ranks.T)
    groups, closed = np.arange(n), np.zeros(n, bool)
    while ties.nnz:
        joined = _join_strongest(ties)
        groups = joined[groups]
        sizes = np.bincount(groups)
        could_be_inside = np.arange(count) < sizes[groups, None] - 1
        outside = could_be_inside & (groups[neighbours] != groups[:, None])
        leaks, places = (np.bincount(groups, m.sum(axis=1)) for m in (outside, could_be_inside))
        closed = (sizes >= SMALLEST) & (sizes <= largest) & (leaks <= MOST_LEAK * places)
        growing = diags_array(~closed & (sizes < largest), dtype=float) @ membership(joined)
        ties = growing @ ties @ growing.T
        ties = csr_array(ties - diags_array(ties.diagonal()))
    return _only(closed, groups)


def _join_strongest(ties: csr_array) -> np.ndarray:
    """The groups that form when each node joins the one that it is most tied to."""
    counts = np.diff(ties.indptr)
    rows, tied = np.repeat(np.arange(len(counts)), counts), counts > 0
    strongest = np.repeat(np.maximum.reduceat(ties.data, ties.indptr[:-1][tied]), counts[tied])
    chosen = ties.data == strongest
    links = csr_array((ties.data[chosen], (rows[chosen], ties.indices[chosen])), shape=ties.shape)
    return connected_components(links, directed=False)[1]


def _only(kept: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The same groups, with those that are not kept broken into groups of one."""
    n = len(groups)
    return np.unique(np.where(kept[groups], n + groups, np.arange(n)), return_inverse=True)[1]


def _is_flat(X: np.ndarray, metric: str) -> bool:
    """Whether the rows lie along curves or surfaces, any stretch of which looks closed.

    In p dimensions, four times the neighbours lie within 4^(1/p) times the distance.
    """
    _, distances = nearest_neighbours(X[:DIMENSION_SAMPLE], 8, metric)
    if metric in ("cosine", "chi2"):  # these grow as the square of a step
        distances = np.sqrt(distances)
    return np.mean(distances[:, 7] > 4 ** (1 / LEAST_DIMENSION) * distances[:, 1]) > 0.5
