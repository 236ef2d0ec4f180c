"""Agglomeration under any linkage, by nearest neighbours that are refreshed only when needed.

A cluster is numbered by its first member. Its row holds its distances to the clusters that are
older than itself: for one image that is its row of the distance matrix, which is never copied,
and a merge writes one new row and no column. A cluster's older clusters can only disappear, so
its last nearest one stays a lower bound, and it looks again only when that bound is the least.

Of pairs that are equally near, the one with the lowest numbers merges.
"""

import math
from typing import NamedTuple

import numpy as np

from hscbench.clustering._triangle import read_only
from hscbench.clustering.agglomerative._centroids import (
    Centroids,
    inner_kernel,
    join_means,
    lower_bound,
    measure_all,
    measure_pair,
    start_centroids,
)
from hscbench.clustering.base import (
    check_choice,
    check_needs_vectors,
    check_positive,
    in_order_of_appearance,
)
from hscbench.errors import InputError
from hscbench.support.jit import kernel

LINKAGES = ("single", "complete", "average", "ward", "centroid", "constrained")
SINGLE, COMPLETE, AVERAGE, WARD, CENTROID, CONSTRAINED = range(len(LINKAGES))


class _Clusters(NamedTuple):
    distances: np.ndarray  # between all images
    members: np.ndarray  # the images that are being clustered
    rows: np.ndarray  # the merged clusters'; a negative entry is minus a lower bound
    row_of: np.ndarray  # −1 for a single image
    alive: np.ndarray  # begins with the clusters that are left, oldest first
    age: np.ndarray  # the cluster's number in SciPy's format; past all of them once it is gone
    size: np.ndarray
    parent: np.ndarray  # the cluster that it was merged into
    scratch: np.ndarray  # two rows, in the order of `alive`


class _Queue(NamedTuple):
    """A tournament among the clusters' nearest pairs."""

    distance: np.ndarray
    nearest: np.ndarray  # itself, until it has looked
    pair: np.ndarray  # both numbers in one, the lower first, to break ties
    winners: np.ndarray  # node m holds the winner of nodes 2m and 2m + 1


def check_linkage(linkage: str, metric: str, constraint: float) -> None:
    check_choice("linkage", linkage, LINKAGES)
    check_positive("constraint", constraint)
    if linkage == "centroid":
        check_needs_vectors("Centroid linkage", metric)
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
        distances=read_only(distances),
        members=members.astype(np.uint32),  # unsigned indices spare Numba a test for negative ones
        rows=np.empty((n // 2, n)),
        row_of=np.full(n, -1),
        alive=np.arange(n, dtype=np.uint32),
        age=np.arange(n),
        size=np.ones(n),
        parent=np.arange(n),
        scratch=np.empty((2, n)),
    )
    leaves = 2 ** n.bit_length()
    levels = [np.arange(0, leaves, leaves >> depth) for depth in range(leaves.bit_length())]
    queue = _Queue(
        distance=np.where(np.arange(leaves) < n, 0, math.inf),
        nearest=np.arange(n),
        pair=np.full(leaves, -1),
        winners=np.concatenate([[0], *levels]),
    )
    if linkage == "centroid":
        centroids = start_centroids(X[members], metric)
    else:  # unused, but the kernel has one signature
        centroids = start_centroids(np.zeros((1, 1)), "l1")
    merges = np.empty((n - n_clusters, 4))
    code = LINKAGES.index(linkage)
    made = _merge(clusters, queue, centroids, code, float(constraint), float(threshold), merges)
    parent = clusters.parent
    while ((grandparent := parent[parent]) != parent).any():
        parent = grandparent
    return in_order_of_appearance(parent), merges[:made]


@kernel(_nrt=False, no_cfunc_wrapper=True)
def _merge(
    clusters: _Clusters,
    queue: _Queue,
    centroids: Centroids,
    linkage: int,
    constraint: float,
    threshold: float,
    merges: np.ndarray,
) -> int:
    """Fill `merges`, or stop at the threshold; return how many were made."""
    _, _, rows, row_of, alive, age, size, parent, scratch = clusters
    n, made, rows_used = len(alive), 0, 0
    while made < len(merges):
        b = queue.winners[1]
        a, between, left = queue.nearest[b], queue.distance[b], n - made
        if between >= threshold:
            break
        if age[a] >= age[b]:  # b's nearest has merged since b looked
            nearest, distance = _nearest_older(clusters, centroids, b, left)
            _enter(queue, b, nearest, distance)
            continue

        for gone in (a, b):
            later = alive[_count_older(clusters, gone, left) : left]
            for p in range(len(later) - 1):
                later[p] = later[p + 1]
            left -= 1
        kept, dropped = (a, b) if a < b else (b, a)
        slot = row_of[b]
        if slot < 0:  # b is the younger, so both are single images
            slot, rows_used = rows_used, rows_used + 1
        row, to_a, to_b = rows[slot], scratch[0], scratch[1]
        size_a, size_b = size[a], size[b]
        if linkage == CENTROID:
            larger = a if size_a > size_b else b
            shift = join_means(centroids, kept, dropped, larger, size_a + size_b, left + 1)
            if centroids.norm > 0:
                # No distance falls by more than the mean has moved. Most stay far above the
                # merges to come, and never need to be measured.
                _distances_from(clusters, larger, left, to_a)
                for p in range(left):
                    row[alive[p]] = -lower_bound(abs(to_a[p]), shift)
            else:
                measure_all(centroids, kept, left + 1, row)
        else:
            _distances_from(clusters, a, left, to_a)
            _distances_from(clusters, b, left, to_b)
            for p in range(left):
                joined = _joined(
                    linkage, to_a[p], to_b[p], between, size_a, size_b, size[alive[p]], constraint
                )
                row[alive[p]] = abs(joined)  # a caller's −0 must not pass for a bound

        merges[made, 0], merges[made, 1] = age[a], age[b]
        merges[made, 2], merges[made, 3] = between, size_a + size_b
        alive[left], row_of[kept], size[kept] = kept, slot, size_a + size_b
        age[kept], age[dropped], parent[dropped] = n + made, 2 * n, kept
        _enter(queue, kept, kept, 0.0)
        _enter(queue, dropped, dropped, math.inf)
        made += 1
    return made


@inner_kernel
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


@inner_kernel
def _count_older(clusters: _Clusters, cluster: int, left: int) -> int:
    alive, age = clusters.alive, clusters.age
    low, high = 0, left
    while low < high:  # `np.searchsorted` takes no key
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if age[alive[middle]] < age[cluster] else (low, middle)
    return low


@inner_kernel
def _distances_from(clusters: _Clusters, cluster: int, left: int, out: np.ndarray) -> None:
    """A cluster's entries for all that are left, in their order."""
    distances, members, rows, row_of, alive = clusters[:5]
    if row_of[cluster] < 0:
        own, p = distances[members[cluster]], 0
        while p < left and row_of[alive[p]] < 0:
            out[p] = own[members[alive[p]]]
            p += 1
    else:
        row, p = rows[row_of[cluster]], _count_older(clusters, cluster, left)
        for older in range(p):
            out[older] = row[alive[older]]
    for younger in range(p, left):
        out[younger] = rows[row_of[alive[younger]], cluster]


@inner_kernel
def _nearest_older(
    clusters: _Clusters, centroids: Centroids, cluster: int, left: int
) -> tuple[int, float]:
    """The lowest of the nearest among the older clusters, and its distance."""
    distances, members, rows, row_of, alive = clusters[:5]
    older, nearest, least = alive[: _count_older(clusters, cluster, left)], cluster, math.inf
    if row_of[cluster] < 0:
        own = distances[members[cluster]]
        for other in older:
            if own[members[other]] < least:
                nearest, least = other, own[members[other]]
        return nearest, least
    row = rows[row_of[cluster]]
    for other in older:
        if abs(row[other]) <= least:
            if math.copysign(1.0, row[other]) < 0:  # a bound of 0 is −0
                row[other] = measure_pair(centroids, cluster, other, least)
            if abs(row[other]) < least or (row[other] == least and other < nearest):
                nearest, least = other, row[other]
    return nearest, least


@inner_kernel
def _enter(queue: _Queue, cluster: int, other: int, between: float) -> None:
    """Enter a cluster's nearest pair, and replay the matches above it."""
    distance, nearest, pair, winners = queue
    leaves = len(distance)
    low, high = (other, cluster) if other < cluster else (cluster, other)
    distance[cluster], nearest[cluster] = between, other
    pair[cluster] = low * leaves + high if low < high else -1
    match = (leaves + cluster) >> 1
    while match:
        i, j = winners[2 * match], winners[2 * match + 1]
        i_wins = distance[i] < distance[j] or (distance[i] == distance[j] and pair[i] <= pair[j])
        winners[match] = i if i_wins else j
        match >>= 1
