"""Bursts of near-copies, which fill each other's neighbour lists and hide all the rest."""

import math

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.hsc_plus._neighbour_graph import (
    NEIGHBOURS,
    contract,
    group_means,
    neighbour_count,
    rank_weights,
)
from hscbench.distances.matrix import pairwise
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.distances.registry import METRICS

SMALLEST = 3
TIES_INSIDE = 0.85  # a group is closed if it holds this share of its members' mutual ties
PLACES_INSIDE = 0.7  # and this share of the places in their lists that it could fill
SIZE_SPREAD = 3
TIGHT, APART = 0.25, 2  # in typical distances to the nearest neighbour
LEAST_SHRINKAGE = 0.02  # less is not worth another search for neighbours
LEAST_DIMENSION = 3
DIMENSION_SAMPLE = 300


def fold_bursts(
    X: np.ndarray, metric: str, n_clusters: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Replace each burst by its mean. Returns the rows left, each old row's, and their neighbours.

    The rows of X are distinct and in random order. An unknown `n_clusters` may be up to √n.
    """
    row_of = np.arange(len(X))
    while True:
        k = n_clusters or math.isqrt(len(X))
        count = neighbour_count(len(X), k)
        neighbours, distances = nearest_neighbours(X, count, metric)
        if count < NEIGHBOURS:
            return X, row_of, neighbours
        groups = closed_groups(neighbours, distances, largest=len(X) // (2 * k))
        groups = _only(_are_bursts(X, metric, groups, distances[:, 0], k), groups)
        if groups.max() + 1 > (1 - LEAST_SHRINKAGE) * len(X) or _is_flat(X, metric):
            return X, row_of, neighbours
        X, row_of = group_means(X, groups), groups[row_of]


def closed_groups(neighbours: np.ndarray, distances: np.ndarray, largest: int) -> np.ndarray:
    """Groups whose members have each other as neighbours; every other node is a group of one.

    Each group joins the one that it is most tied to, round after round, until it is closed.
    """
    n, count = neighbours.shape
    ranks = rank_weights(neighbours)
    # A small burst's lists run on to other photos, but those lie far outside its own spacing.
    ranks.data *= (distances <= 2 * distances[neighbours, SMALLEST]).ravel()
    ties = open_ties = csr_array(ranks * ranks.T)
    groups, closed = np.arange(n), np.zeros(n, bool)
    while open_ties.nnz:
        joined = _join_strongest(open_ties)
        groups, ties = joined[groups], contract(ties, joined)
        sizes, inside = np.bincount(groups), ties.diagonal()
        places = np.arange(count) < sizes[groups, None] - 1
        filled = np.bincount(groups, (places & (groups[neighbours] == groups[:, None])).sum(axis=1))
        closed = (
            (sizes >= SMALLEST)
            & (sizes <= largest)
            & (inside >= TIES_INSIDE * ties.sum(axis=1))
            & (filled >= PLACES_INSIDE * sizes * np.minimum(sizes - 1, count))
        )
        growing = diags_array(~closed & (sizes < largest), dtype=float)
        open_ties = csr_array(growing @ (ties - diags_array(inside)) @ growing)
    return _only(closed, groups)


def _join_strongest(ties: csr_array) -> np.ndarray:
    """The groups that form when each node joins the one that it is most tied to."""
    counts = np.diff(ties.indptr)
    rows, tied = np.repeat(np.arange(len(counts)), counts), counts > 0
    strongest = np.repeat(np.maximum.reduceat(ties.data, ties.indptr[:-1][tied]), counts[tied])
    chosen = ties.data == strongest
    links = csr_array((ties.data[chosen], (rows[chosen], ties.indices[chosen])), shape=ties.shape)
    return connected_components(links, directed=False)[1]


def _are_bursts(
    X: np.ndarray, metric: str, groups: np.ndarray, spacing: np.ndarray, n_clusters: int
) -> np.ndarray:
    """Which closed groups are bursts, not small classes."""
    sizes = np.bincount(groups)
    # Only k of them can be classes, so the next in size is a burst, as are others like it.
    next_size = np.sort(sizes)[-n_clusters - 1]
    bursts = sizes <= (SIZE_SPREAD * next_size if next_size > 1 else 1)
    # Each of the larger ones is a burst if it is very tight and yet lies among the other images.
    typical = np.average(group_means(spacing[:, None], groups))
    for group in np.flatnonzero(~bursts):
        members = groups == group
        if np.median(spacing[members]) < TIGHT * typical:
            to_all = pairwise(X, metric, X[[members.argmax()]])
            bursts[group] = to_all[~members].min() < APART * typical
    return bursts


def _only(kept: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The same groups, with those that are not kept broken into groups of one, in node order."""
    first_members = np.unique(groups, return_index=True)[1]
    leaders = np.where(kept[groups], first_members[groups], np.arange(len(groups)))
    return np.unique(leaders, return_inverse=True)[1]


def _is_flat(X: np.ndarray, metric: str) -> bool:
    """Whether the rows lie along curves or surfaces, any stretch of which looks closed.

    In p dimensions, four times the neighbours lie within 4^(1/p) times the distance. That is
    tried at two scales, since bursts make a leap at one.
    """
    _, distances = nearest_neighbours(X[:DIMENSION_SAMPLE], 32, metric)
    if METRICS[metric].squared:
        distances = np.sqrt(distances)
    steep = distances[:, [7, 31]] > 4 ** (1 / LEAST_DIMENSION) * distances[:, [1, 7]]
    return bool((steep.mean(axis=0) > 0.5).all())
