"""Bursts of near-copies, which fill each other's neighbour lists and hide all the rest."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.hsc_plus._graph import contract, from_lists
from hscbench.clustering.hsc_plus._views import NEIGHBOURS, Neighbours, find_neighbours, is_flat
from hscbench.support.groups import group_means, without_gaps

SMALLEST = 3
LEAK = 0.15  # a group is closed if no more than this share of its mutual edges leave it
PLACES_INSIDE = 0.7  # and it holds this share of the places in their lists that it could fill
SIZE_SPREAD = 3
TIGHT, APART = 0.25, 2  # in typical distances to the nearest neighbour
LEAST_SHRINKAGE = 0.02  # less is not worth another search for neighbours


def fold_bursts(
    X: np.ndarray, metric: str, n_clusters: int | None
) -> tuple[np.ndarray, np.ndarray, Neighbours]:
    """Replace each burst by its mean. Returns the rows left, each old row's, and their neighbours.

    The rows of X are distinct and in random order.
    """
    row_of = np.arange(len(X))
    while True:
        neighbours, mean_size = find_neighbours(X, metric), len(X) // (n_clusters or 2)
        if mean_size <= NEIGHBOURS:
            return X, row_of, neighbours
        indices, distances = neighbours
        groups = closed_groups(indices, distances, largest=mean_size // 2)
        groups = _only(_are_bursts(X, metric, groups, distances[:, 0], n_clusters), groups)
        if groups.max() + 1 > (1 - LEAST_SHRINKAGE) * len(X) or is_flat(X, metric):
            return X, row_of, neighbours
        X, row_of = group_means(X, groups), groups[row_of]


def closed_groups(neighbours: np.ndarray, distances: np.ndarray, largest: int) -> np.ndarray:
    """Groups whose members have each other as neighbours; every other node is a group of one.

    Each group joins the one that it has the most weight to, round after round, until it is closed.
    """
    n, count = neighbours.shape
    # A small burst's lists run on to other photos, but those lie far outside its own spacing.
    near = distances <= 2 * distances[neighbours, SMALLEST]
    ranks = from_lists(neighbours, near * (1 - np.arange(count) / count))
    edges = open_edges = csr_array(ranks * ranks.T)
    groups, closed = np.arange(n), np.zeros(n, bool)
    while open_edges.nnz:
        joined = _join_strongest(open_edges)
        groups, edges = joined[groups], contract(edges, joined)
        sizes, inside = np.bincount(groups), edges.diagonal()
        places = np.arange(count) < sizes[groups, None] - 1
        filled = np.bincount(groups, (places & (groups[neighbours] == groups[:, None])).sum(axis=1))
        # A large region leaks little anyway, so the allowance shrinks with size.
        leak = LEAK * np.minimum(1, NEIGHBOURS / sizes)
        closed = (
            (sizes >= SMALLEST)
            & (sizes <= largest)
            & (inside >= (1 - leak) * edges.sum(axis=1))
            & (filled >= PLACES_INSIDE * sizes * np.minimum(sizes - 1, count))
        )
        growing = diags_array(~closed & (sizes < largest), dtype=float)
        open_edges = csr_array(growing @ (edges - diags_array(inside)) @ growing)
    return _only(closed, groups)


def _join_strongest(edges: csr_array) -> np.ndarray:
    """The groups that form when each node joins the one that it has the most weight to."""
    counts = np.diff(edges.indptr)
    rows, has_edges = np.repeat(np.arange(len(counts)), counts), counts > 0
    strongest = np.repeat(
        np.maximum.reduceat(edges.data, edges.indptr[:-1][has_edges]), counts[has_edges]
    )
    chosen = edges.data == strongest
    links = csr_array(
        (edges.data[chosen], (rows[chosen], edges.indices[chosen])), shape=edges.shape
    )
    return connected_components(links, directed=False)[1]


def _are_bursts(
    X: np.ndarray, metric: str, groups: np.ndarray, spacing: np.ndarray, n_clusters: int | None
) -> np.ndarray:
    """Which closed groups are bursts, not small classes."""
    sizes = np.bincount(groups)
    # Only k of them can be classes, so the next in size is a burst, as are others like it.
    next_size = np.sort(sizes)[-n_clusters - 1] if n_clusters else 1
    bursts = sizes <= (SIZE_SPREAD * next_size if next_size > 1 else 1)
    # Any other is a burst if it is very tight and yet lies among the other images.
    spacings = group_means(spacing[:, None], groups)[:, 0]
    typical = np.median(spacings)
    if (tight := ~bursts & (spacings < TIGHT * typical)).any():
        means = group_means(X, groups)
        gaps = find_neighbours(means, metric, means[tight], count=2).distances[:, 1]
        bursts[tight] = gaps < APART * typical
    return bursts


def _only(kept: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The same groups, with those that are not kept broken into groups of one, in node order."""
    first_members = np.unique(groups, return_index=True)[1]
    return without_gaps(np.where(kept[groups], first_members[groups], np.arange(len(groups))))
