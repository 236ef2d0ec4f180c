"""The clusters' means, and the distances between them, while centroid linkage merges them.

Under L1 and Euclidean distance the triangle inequality rules most pairs out, and the rest are
measured one by one. Under the other metrics, and where all the means fit in the cache so that it
is quicker, each new mean is measured against all. Both ways give the same merges.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from hscbench.distances._tiles import finish, pack, sum_terms
from hscbench.distances.registry import METRICS
from hscbench.support.jit import kernel

ROUNDING_MARGIN = 1e-9
BOUNDED_FROM_BYTES = 1_500_000


# Only other kernels may call these. Without wrappers for Python they compile in half the time.
def inner_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    return kernel(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


class Centroids(NamedTuple):
    metric: int
    norm: int  # 1 or 2 if pairs are measured one by one under that norm, else 0
    normalised: bool
    sums: np.ndarray
    means: np.ndarray
    # The rest serves `measure_all`. The means that are left fill the first slots of the panels.
    panels: np.ndarray
    own: np.ndarray
    slot: np.ndarray  # where each cluster's mean is
    tenant: np.ndarray  # whose mean each slot holds
    tile: np.ndarray  # room for one row of distances


def start_centroids(X: np.ndarray, metric: str) -> Centroids:
    """One cluster for each row of X, which is overwritten as they merge."""
    traits = METRICS[metric]
    norm = traits.norm if X.nbytes >= BOUNDED_FROM_BYTES else 0
    code, _, panels, own = pack(X[:1] if norm else X, metric)
    slot, tenant, tile = np.arange(len(X)), np.arange(len(X)), np.empty((1, panels[:, 0].size))
    return Centroids(code, norm, traits.normalised, X, X.copy(), panels, own, slot, tenant, tile)


@inner_kernel
def lower_bound(distance: float, shift: float) -> float:
    """The least that a distance can be after one end has moved, with room for rounding."""
    least = distance * (1 - ROUNDING_MARGIN) - shift
    return least if least > 0 else 0.0


@kernel(_nrt=False, fastmath={"reassoc"})
def _estimate(norm: int, x: np.ndarray, y: np.ndarray) -> float:
    """The L1 or Euclidean distance, summed in whatever order is quickest."""
    total = 0.0
    for d in range(len(x)):
        total += abs(x[d] - y[d]) * (1.0 if norm == 1 else abs(x[d] - y[d]))
    return total if norm == 1 else math.sqrt(total)


@inner_kernel
def measure_pair(centroids: Centroids, a: int, b: int, limit: float) -> float:
    """The distance between two means as `pairwise` sums it, or minus a bound above `limit`."""
    norm, x, y = centroids.norm, centroids.means[a], centroids.means[b]
    least = lower_bound(_estimate(norm, x, y), 0.0)
    if least > limit:
        return -least
    total = 0.0
    for d in range(len(x)):
        total += abs(x[d] - y[d]) if norm == 1 else (x[d] - y[d]) * (x[d] - y[d])
    return total if norm == 1 else math.sqrt(total)


@inner_kernel
def join_means(centroids: Centroids, a: int, b: int, origin: int, size: float, left: int) -> float:
    """Give a the mean of a and b. Under a norm, return how far it is from `origin`'s old mean."""
    _, norm, normalised, sums, means, panels, own, slot, tenant, _ = centroids
    dimensions, width = sums.shape[1], panels.shape[2]
    total, added, mean, previous = sums[a], sums[b], means[a], means[b]
    for d in range(dimensions):
        total[d] += added[d]
        previous[d] = mean[d] if origin == a else previous[d]
        mean[d] = total[d] / size
    if norm:
        return _estimate(norm, mean, previous) * (1 + ROUNDING_MARGIN)
    if normalised:
        mass = 0.0
        for d in range(dimensions):
            mass += total[d]
        for d in range(dimensions):
            mean[d] = total[d] / mass if mass > 0 else 0.0
    freed, moved = slot[b], tenant[left]
    slot[moved], tenant[freed], own[freed] = freed, moved, own[left]
    last, hole = panels[left // width, :, left % width], panels[freed // width, :, freed % width]
    home = panels[slot[a] // width, :, slot[a] % width]
    for d in range(dimensions):
        hole[d] = last[d]
        home[d] = mean[d]
    return 0.0


@inner_kernel
def measure_all(centroids: Centroids, a: int, left: int, distances: np.ndarray) -> None:
    """The distance from a's new mean to each that is left, by cluster."""
    metric, _, _, _, means, panels, own, slot, tenant, tile = centroids
    width, here = panels.shape[2], slot[a]
    used = (left + width - 1) // width
    sum_terms(metric, means[a : a + 1], panels[:used], tile)
    own[here] = tile[0, here]
    finish(metric, own[here : here + 1], own[:left], tile)
    for column in range(left):
        distances[tenant[column]] = tile[0, column]
