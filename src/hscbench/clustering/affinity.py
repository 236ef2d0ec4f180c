"""The Gaussian affinity graph that the spectral methods cut."""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from hscbench.clustering._triangle import row_offsets, strips, upper_triangle
from hscbench.clustering.base import as_distances
from hscbench.errors import InputError
from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_map

NO_EDGE = 1e-12  # of both ends' degrees
# Affinities below e⁻⁷⁰⁰ count as underflow, which keeps 1 ÷ degree finite and `exp` quick.
LEAST_EXPONENT = -700.0
UNDERFLOW = math.exp(LEAST_EXPONENT) * (1 + 1e-9)


class AffinityMatrix:
    """Affinities among some points, each of which stands for `counts` copies of itself.

    Copies share a node, so no cut can part them. All else is as if each had its own, at
    affinity 1 from the others.
    """

    def __init__(
        self,
        distances: np.ndarray,
        sigma: float | np.ndarray,
        points: np.ndarray,
        counts: np.ndarray,
    ) -> None:
        self.size = n = len(points)
        self.counts = counts.astype(np.float64)
        self.weights = upper_triangle(distances, points)
        self._offsets, self._strips = row_offsets(n), strips(n)
        widths = sigma[points] if isinstance(sigma, np.ndarray) else np.full(n, 2**0.5 * sigma)
        self._each_strip(_to_affinities, 1 / widths)
        self.degrees = self.spread(np.ones(n))  # of one copy
        if any(self._each_strip(_drop_edges, np.maximum(NO_EDGE * self.degrees, UNDERFLOW))):
            self.degrees = self.spread(np.ones(n))

    def _each_strip(self, work: Callable[..., object], *arguments: object) -> list:
        weights, offsets = self.weights, self._offsets
        return thread_map(lambda rows: work(weights, offsets, *rows, *arguments), self._strips)

    def _sum_strips(self, add: Callable[..., None], *arguments: object) -> np.ndarray:
        """Each strip adds to totals of its own, so that threads cannot change the rounding."""

        def totals_of(rows: tuple[int, int]) -> np.ndarray:
            totals = np.zeros(self.size)
            add(self.weights, self._offsets, *rows, *arguments, totals)
            return totals

        if len(self._strips) == 1:
            return totals_of(self._strips[0])
        return reduce(np.add, thread_map(totals_of, self._strips))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """W·values, where all the copies at a node have its value."""
        return self._sum_strips(_add_product, self.counts * values) + (self.counts - 1) * values

    def row(self, i: int) -> np.ndarray:
        """The affinities from node i to the other nodes, and 0 to itself."""
        before = self.weights[self._offsets[:i] + i]
        after = self.weights[self._offsets[i] + i + 1 : self._offsets[i] + self.size]
        return np.concatenate([before, [0.0], after])

    def square(self) -> np.ndarray:
        """The affinities between nodes, as a matrix."""
        from scipy.spatial.distance import squareform

        return squareform(self.weights, checks=False)

    def components(self) -> np.ndarray:
        """Each node's connected component: 0 has the most images, and ties go to the earliest."""
        first, stack, unseen = np.tile(np.arange(self.size), (3, 1))
        _search(self.weights, self._offsets, first, stack, unseen)
        sizes = np.bincount(first, self.counts)
        return np.argsort(-sizes, kind="stable").argsort()[first]

    def cut_changes(self, order: np.ndarray) -> np.ndarray:
        """How much the cut grows as each node in turn crosses it, the nodes going in `order`."""
        net = self._sum_strips(_add_later_less_earlier, order.argsort(), self.counts)
        return (self.counts * net)[order]


def affinity(distances: ArrayLike, sigma: float | np.ndarray) -> np.ndarray:
    """Wᵢⱼ = exp(−d²/2σ²), or exp(−d²/σᵢσⱼ) for an array, with a zero diagonal.

    An affinity below 1e-12 of both ends' degrees is 0.
    """
    n = len(np.atleast_1d(distances))
    if np.shape(sigma) not in ((), (n,)) or not np.all(np.greater(sigma, 0)):
        raise InputError(f"sigma must be a positive number, or one for each of the {n} points.")
    sigma = np.asarray(sigma, np.float64) if np.ndim(sigma) else float(sigma)
    return AffinityMatrix(as_distances(distances, n), sigma, np.arange(n), np.ones(n)).square()


def block_measure(W: np.ndarray, labels: ArrayLike) -> float:
    """The Frobenius norm of W between clusters over that within them. Lower is better."""
    labels = np.asarray(labels)
    within = between = 0.0
    for row, label in zip(W, labels, strict=True):
        squares, same = row * row, labels == label
        within += squares[same].sum()
        between += squares[~same].sum()
    if within == 0:
        return math.inf if between else math.nan
    return math.sqrt(between / within)


def _to_affinities(
    weights: np.ndarray, offsets: np.ndarray, start: int, stop: int, scales: np.ndarray
) -> None:
    _to_exponents(weights, offsets, start, stop, scales)
    strip = weights[offsets[start] + start + 1 : offsets[stop - 1] + len(offsets)]
    np.exp(strip, out=strip)


@kernel(_nrt=False)
def _to_exponents(
    weights: np.ndarray, offsets: np.ndarray, start: int, stop: int, scales: np.ndarray
) -> None:
    for i in range(start, stop):
        row, scale, later = weights[offsets[i] + i + 1 :], scales[i], scales[i + 1 :]
        for j in range(len(later)):
            exponent = -(row[j] * scale) * (row[j] * later[j])
            row[j] = exponent if exponent > LEAST_EXPONENT else LEAST_EXPONENT


@kernel(_nrt=False)
def _drop_edges(
    weights: np.ndarray, offsets: np.ndarray, start: int, stop: int, floors: np.ndarray
) -> int:
    dropped = 0
    for i in range(start, stop):
        row, floor, later = weights[offsets[i] + i + 1 :], floors[i], floors[i + 1 :]
        for j in range(len(later)):
            if (row[j] < floor) & (row[j] < later[j]):
                row[j] = 0.0
                dropped += 1
    return dropped


@kernel(_nrt=False, fastmath={"reassoc", "contract"})
def _add_product(
    weights: np.ndarray,
    offsets: np.ndarray,
    start: int,
    stop: int,
    values: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Each entry serves its row and its column, and four rows share a pass over the vectors."""
    n = len(values)
    for top in range(start, stop, 4):
        edge = top + 4 if top + 4 <= stop else n  # what four rows do not share goes row by row
        for i in range(top, top + 4 if top + 4 <= stop else stop):
            for j in range(i + 1, edge):
                totals[i] += weights[offsets[i] + j] * values[j]
                totals[j] += weights[offsets[i] + j] * values[i]
        if edge == n:
            continue
        w0, w1 = weights[offsets[top] + edge :], weights[offsets[top + 1] + edge :]
        w2, w3 = weights[offsets[top + 2] + edge :], weights[offsets[top + 3] + edge :]
        v0, v1, v2, v3 = values[top], values[top + 1], values[top + 2], values[top + 3]
        later, later_totals = values[edge:], totals[edge:]
        t0 = t1 = t2 = t3 = 0.0
        for j in range(n - edge):
            t0, t1 = t0 + w0[j] * later[j], t1 + w1[j] * later[j]
            t2, t3 = t2 + w2[j] * later[j], t3 + w3[j] * later[j]
            later_totals[j] += w0[j] * v0 + w1[j] * v1 + w2[j] * v2 + w3[j] * v3
        for row, total in enumerate((t0, t1, t2, t3)):
            totals[top + row] += total


@kernel(_nrt=False, fastmath={"reassoc"})
def _add_later_less_earlier(
    weights: np.ndarray,
    offsets: np.ndarray,
    start: int,
    stop: int,
    rank: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
) -> None:
    for i in range(start, stop):
        row, later_totals = weights[offsets[i] + i + 1 :], totals[i + 1 :]
        ranks, later_counts = rank[i + 1 :], counts[i + 1 :]
        own_rank, count, total = rank[i], counts[i], 0.0
        for j in range(len(ranks)):
            signed = row[j] if ranks[j] > own_rank else -row[j]
            total += signed * later_counts[j]
            later_totals[j] -= signed * count
        totals[i] += total


@kernel(_nrt=False)
def _search(
    weights: np.ndarray,
    offsets: np.ndarray,
    first: np.ndarray,
    stack: np.ndarray,
    unseen: np.ndarray,
) -> None:
    """Give each node the first node of its component. Only edges to unseen nodes are read."""
    left = len(unseen)
    for root in range(len(first)):
        stack[0], height = root, 1 if first[root] == root else 0
        while height:
            height -= 1
            i, kept = stack[height], 0
            for j in unseen[:left]:
                if j == i:
                    continue
                if weights[offsets[i] + j if i < j else offsets[j] + i] > 0:
                    first[j], stack[height] = root, j
                    height += 1
                else:
                    unseen[kept] = j
                    kept += 1
            left = kept
