"""The five metrics, and the one kernel that computes a tile of distances under any of them."""

import math
from typing import NamedTuple

import numpy as np

from hscbench.jit import kernel
from hscbench.lanes import LANE_BYTES, Lanes, lane_sum

METRICS = ("l1", "euclidean", "cosine", "chi2", "jensenshannon")
L1, EUCLIDEAN, COSINE, CHI2, JENSEN_SHANNON = range(len(METRICS))

CACHE_LINE = 64
DIMENSIONS_AT_ONCE = 96  # this much of a panel stays in the first-level cache


def _mixture_term(x: Lanes, y: Lanes) -> Lanes:
    mixture = (x + y) * 0.5
    return mixture * mixture.log()


_add_l1 = lane_sum(lambda x, y: abs(x.less_by_multiplier(y)))
_add_squares = lane_sum(lambda x, y: (x - y).squared())
_add_products = lane_sum(lambda x, y: x * y)
_add_chi2 = lane_sum(lambda x, y: (x - y).squared() / (x + y).above_zero())
_add_mixture = lane_sum(_mixture_term)


@kernel(_nrt=False)  # it allocates nothing, and counting references to its views would be slow
def sum_terms(metric: int, rows: np.ndarray, panels: np.ndarray, tile: np.ndarray) -> None:
    """Sum in tile[i, j] the metric's terms between row i and the j-th vector in the panels."""
    count, dimensions, width = panels.shape
    for p in range(count):
        for start in range(0, dimensions, DIMENSIONS_AT_ONCE):
            panel, resume = panels[p][start:], start > 0
            for i in range(len(rows)):
                row, totals = rows[i][start : start + DIMENSIONS_AT_ONCE], tile[i][p * width :]
                if metric == L1:
                    _add_l1(row, panel, totals, resume)
                elif metric == EUCLIDEAN:
                    _add_squares(row, panel, totals, resume)
                elif metric == COSINE:
                    _add_products(row, panel, totals, resume)
                elif metric == CHI2:
                    _add_chi2(row, panel, totals, resume)
                else:
                    _add_mixture(row, panel, totals, resume)


@kernel(_nrt=False)
def finish(metric: int, row_own: np.ndarray, column_own: np.ndarray, tile: np.ndarray) -> None:
    """Turn sums of terms into distances, given each vector's sum with itself.

    Between equal vectors the three sums are the same to the last bit, so the result is exactly 0.
    """
    if metric in (L1, CHI2):
        return
    for i in range(len(row_own)):
        a = row_own[i]
        for j in range(len(column_own)):
            b, total = column_own[j], tile[i, j]
            if metric == EUCLIDEAN:
                distance = math.sqrt(total)
            elif metric == JENSEN_SHANNON:
                divergence = (a + b) / 2 - total
                distance = math.sqrt(divergence) if divergence > 0 else 0.0
            elif a > 0 and b > 0:
                distance = 1 - total / math.sqrt(a * b)
            else:
                distance = 1.0 if a + b > 0 else 0.0
            tile[i, j] = distance if distance > 0 else 0.0


class Packed(NamedTuple):
    """Vectors laid out for the kernel."""

    metric: int
    rows: np.ndarray
    panels: np.ndarray  # panels[p, d, lane] is rows[p * width + lane, d], padded with zeros
    own: np.ndarray  # each vector's sum of terms with itself

    def take(self, span: slice) -> "Packed":
        """A run of the vectors, which must start where a panel does."""
        width = self.panels.shape[2]
        panels = self.panels[span.start // width : math.ceil(span.stop / width)]
        return Packed(self.metric, self.rows[span], panels, self.own[span])


def pack(X: np.ndarray, metric: str, dtype: type = np.float64) -> Packed:
    """Lay out vectors that are known to suit the metric."""
    code = METRICS.index(metric)
    if code == JENSEN_SHANNON:
        totals = X.sum(axis=1, keepdims=True)
        X = X / np.where(totals > 0, totals, 1)
    rows: np.ndarray = np.require(X, dtype, ["C", "W", "A", "E"])
    n, dimensions = rows.shape
    width = LANE_BYTES // rows.itemsize
    panels = _aligned_zeros((math.ceil(n / width), dimensions, width), rows.dtype)
    own = np.zeros(n, rows.dtype)
    for p, start in enumerate(range(0, n, width)):
        block = rows[start : start + width]
        panels[p, :, : len(block)] = block.T
        if code in (COSINE, JENSEN_SHANNON):
            sums = np.empty((len(block), width), rows.dtype)
            sum_terms(code, block, panels[p : p + 1], sums)
            own[start : start + width] = sums.diagonal()
    return Packed(code, rows, panels, own)


def distance_tile(rows: Packed, columns: Packed) -> np.ndarray:
    """The distances from each of `rows` to each of `columns`, then unused columns of padding."""
    count, _, width = columns.panels.shape
    tile = np.empty((len(rows.rows), count * width), rows.rows.dtype)
    sum_terms(rows.metric, rows.rows, columns.panels, tile)
    finish(rows.metric, rows.own, columns.own, tile)
    return tile


def _aligned_zeros(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Zeros that start on a cache line: a load that straddles two costs double."""
    size = math.prod(shape) * dtype.itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(shape)
