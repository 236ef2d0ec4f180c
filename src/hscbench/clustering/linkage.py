"""Agglomeration under any linkage, by lazily refreshed nearest neighbours (Müllner's generic way).

A cluster is numbered by its first member. Each keeps a lower bound on its distance to the later
clusters, and looks for its nearest again only when that bound is the least of all. Of pairs that
are equally near, the one with the lowest numbers merges.
"""

import math
from typing import NamedTuple

import numpy as np

from hscbench.clustering.base import check_choice, check_positive, in_order_of_appearance
from hscbench.clustering.triangle import row_offsets, upper_triangle
from hscbench.errors import InputError
from hscbench.jit import kernel
from hscbench.tiles import JENSEN_SHANNON, Packed, finish, pack, sum_terms

LINKAGES = ("single", "complete", "average", "ward", "centroid", "constrained")
SINGLE, COMPLETE, AVERAGE, WARD, CENTROID, CONSTRAINED = range(len(LINKAGES))
STALE = -1


class _Clusters(NamedTuple):
    triangle: np.ndarray  # the distances between clusters
    offsets: np.ndarray
    alive: np.ndarray  # begins with the clusters that are left, in order
    nearest: np.ndarray  # the first of the nearest later clusters, or STALE
    bound: np.ndarray  # the distance to it; if STALE, no more than that
    size: np.ndarray
    node: np.ndarray  # the cluster's number in SciPy's format
    parent: np.ndarray  # the cluster that it was merged into


class _Centroids(NamedTuple):
    sums: np.ndarray
    means: Packed  # the clusters that are left fill its first slots, in any order
    slot: np.ndarray  # where each cluster's mean is
    tenant: np.ndarray  # whose mean each slot holds
    to_newest: np.ndarray  # one row: each slot's distance to the newest mean


def check_linkage(linkage: str, metric: str, constraint: float) -> None:
    check_choice("linkage", linkage, LINKAGES)
    check_positive("constraint", constraint)
    if linkage == "ward" and metric != "euclidean":
        raise InputError(f"Ward's linkage needs the metric euclidean, not {metric!r}.")


def agglomerate(
    X: np.ndarray,
    distances: np.ndarray,
    members: np.ndarray,
    *,
    metric: str,
    linkage: str,
    constraint: float,
    n_clusters: int = 1,
    threshold: float = math.inf,
) -> tuple[np.ndarray, np.ndarray]:
    """Merge `members` until `n_clusters` are left or the nearest are `threshold` apart.

    Returns their labels, and the merges in SciPy's linkage format.
    """
    n = len(members)
    clusters = _Clusters(
        triangle=upper_triangle(distances, members),
        offsets=row_offsets(n),
        alive=np.arange(n),
        nearest=np.full(n, STALE),
        bound=np.zeros(n),
        size=np.ones(n),
        node=np.arange(n),
        parent=np.arange(n),
    )
    sums = X[members if linkage == "centroid" else members[:1]]  # no other linkage reads them
    means = pack(sums.copy(), metric)
    to_newest = np.empty((1, means.panels[:, 0].size))
    centroids = _Centroids(sums, means, np.arange(n), np.arange(n), to_newest)
    merges = np.empty((n - n_clusters, 4))
    code = LINKAGES.index(linkage)
    made = _merge(clusters, centroids, code, float(constraint), float(threshold), merges)
    parent = clusters.parent
    while ((grandparent := parent[parent]) != parent).any():
        parent = grandparent
    return in_order_of_appearance(parent), merges[:made]


@kernel(_nrt=False)
def _joined(
    linkage: int,
    to_a: float,
    to_b: float,
    between: float,
    size_a: float,
    size_b: float,
    size: float,
    constraint: float,
) -> float:
    """A cluster's distance to the union of a and b, from its distances to each."""
    near, far = (to_a, to_b) if to_a < to_b else (to_b, to_a)
    if linkage == SINGLE:
        return near
    if linkage == COMPLETE:
        return far
    if linkage == CONSTRAINED:
        # A value below the constraint is the largest such across; any other is the smallest.
        return far if near > 0 and far < constraint else near
    if linkage == AVERAGE:
        return (size_a * to_a + size_b * to_b) / (size_a + size_b)
    squares = (size + size_a) * to_a * to_a + (size + size_b) * to_b * to_b
    return math.sqrt((squares - size * between * between) / (size + size_a + size_b))


@kernel(_nrt=False)
def _join_means(centroids: _Centroids, a: int, b: int, size: float, left: int) -> None:
    """Give a the mean of both, move the last mean to b's slot, and measure from the new mean."""
    sums, (metric, rows, panels, own), slot, tenant, to_newest = centroids
    dimensions, width = sums.shape[1], panels.shape[2]
    freed, moved = slot[b], tenant[left]
    slot[moved], tenant[freed], own[freed] = freed, moved, own[left]
    mass = 0.0
    for d in range(dimensions):
        sums[a, d] += sums[b, d]
        mass += sums[a, d]
    divisor = mass if metric == JENSEN_SHANNON and mass > 0 else size
    here = slot[a]
    for d in range(dimensions):
        panels[freed // width, d, freed % width] = panels[left // width, d, left % width]
        panels[here // width, d, here % width] = rows[a, d] = sums[a, d] / divisor
    used = (left + width - 1) // width
    for column in range(used * width):
        to_newest[0, column] = 0.0
    sum_terms(metric, rows[a : a + 1], panels[:used], to_newest)
    own[here] = to_newest[0, here]
    finish(metric, own[here : here + 1], own[:left], to_newest)


@kernel(_nrt=False)
def _nearest_pair(clusters: _Clusters, left: int) -> tuple[int, int]:
    """The two clusters to merge next."""
    triangle, offsets, alive, nearest, bound = clusters[:5]
    while True:
        place, least = 0, math.inf
        for p in range(left - 1):
            if bound[alive[p]] < least:
                place, least = p, bound[alive[p]]
        a = alive[place]
        if nearest[a] != STALE:
            return a, nearest[a]
        row, b, least = offsets[a], alive[place + 1], math.inf
        for j in alive[place + 1 : left]:
            if triangle[row + j] < least:
                b, least = j, triangle[row + j]
        nearest[a], bound[a] = b, least


@kernel(_nrt=False)
def _merge(
    clusters: _Clusters,
    centroids: _Centroids,
    linkage: int,
    constraint: float,
    threshold: float,
    merges: np.ndarray,
) -> int:
    """Fill `merges`, or stop at the threshold; return how many were made."""
    triangle, offsets, alive, nearest, bound, size, node, parent = clusters
    n = len(alive)
    for step in range(len(merges)):
        a, b = _nearest_pair(clusters, n - step)
        between, left = bound[a], n - step - 1
        if between >= threshold:
            return step
        if linkage == CENTROID:
            _join_means(centroids, a, b, size[a] + size[b], left)
        nearest[a], bound[a] = STALE, 0.0
        for place in range(left):
            if alive[place] >= b:
                alive[place] = alive[place + 1]
            i = alive[place]
            if i == a:
                continue
            entry = offsets[i] + a if i < a else offsets[a] + i
            if linkage == CENTROID:
                distance = centroids.to_newest[0, centroids.slot[i]]
            else:
                to_b = triangle[offsets[i] + b if i < b else offsets[b] + i]
                distance = _joined(
                    linkage, triangle[entry], to_b, between, size[a], size[b], size[i], constraint
                )
            triangle[entry] = distance
            if i < a and (distance < bound[i] or (distance == bound[i] and nearest[i] >= a)):
                nearest[i], bound[i] = a, distance
            elif nearest[i] == a or nearest[i] == b:
                nearest[i] = STALE
        low, high = (node[a], node[b]) if node[a] < node[b] else (node[b], node[a])
        size[a], node[a], parent[b] = size[a] + size[b], n + step, a
        merges[step, 0], merges[step, 1] = low, high
        merges[step, 2], merges[step, 3] = between, size[a]
    return len(merges)
