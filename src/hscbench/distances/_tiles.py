"""The one kernel that computes a tile of distances, under any metric of the registry."""

import math
from typing import Any, NamedTuple

import numpy as np

from hscbench.distances._lanes import LANE_BYTES, lane_sum
from hscbench.distances.registry import METRICS
from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_map

TILE = 320  # whole panels of either precision, and a tile fits the second-level cache
CACHE_LINE = 64
PANELS_AT_ONCE = 128  # fewer are not worth a thread
DIMENSIONS_AT_ONCE = 96  # this much of a panel stays in the first-level cache

# In a kernel, a metric is its place in the registry.
_add_terms = lane_sum([metric.term for metric in METRICS.values()])


@kernel(_nrt=False)  # it allocates nothing, and counting references to its views would be slow
def sum_terms(metric: int, rows: np.ndarray, panels: np.ndarray, tile: np.ndarray) -> None:
    """Sum in tile[i, j] the metric's terms between row i and the j-th vector in the panels."""
    count, dimensions, width = panels.shape
    for p in range(count):
        for start in range(0, dimensions, DIMENSIONS_AT_ONCE):
            panel, resume = panels[p][start:], start > 0
            for i in range(len(rows)):
                row, totals = rows[i][start : start + DIMENSIONS_AT_ONCE], tile[i][p * width :]
                _add_terms(row, panel, totals, resume, metric)


def _finishing(code: int, function: Any, otherwise: Any) -> Any:
    distance_of = kernel(function, inline="always")

    @kernel(_nrt=False)
    def finish(metric: int, row_own: np.ndarray, column_own: np.ndarray, tile: np.ndarray) -> None:
        if metric != code:
            otherwise(metric, row_own, column_own, tile)
            return
        for i in range(len(row_own)):
            for j in range(len(column_own)):
                distance = distance_of(tile[i, j], row_own[i], column_own[j])
                tile[i, j] = distance if distance > 0 else 0.0

    return finish


@kernel(_nrt=False)
def _keep_sums(metric: int, row_own: np.ndarray, column_own: np.ndarray, tile: np.ndarray) -> None:
    pass


# Turns a tile's sums of terms into distances, given each vector's sum with itself. Between equal
# vectors the three sums are the same to the last bit, so the result can be exactly 0.
finish = _keep_sums
for _code, _metric in enumerate(METRICS.values()):
    if _metric.finish:
        finish = _finishing(_code, _metric.finish, finish)


class Packed(NamedTuple):
    """Vectors laid out for the kernel."""

    metric: int
    rows: np.ndarray
    panels: np.ndarray  # panels[p, d, lane] is rows[p * width + lane, d], padded with zeros
    own: np.ndarray  # each vector's sum of terms with itself

    def take(self, span: slice) -> Packed:
        """A run of the vectors, which must start where a panel does."""
        width = self.panels.shape[2]
        panels = self.panels[span.start // width : math.ceil(span.stop / width)]
        return Packed(self.metric, self.rows[span], panels, self.own[span])


def pack(X: np.ndarray, metric: str, dtype: type = np.float64) -> Packed:
    """Lay out vectors that are known to suit the metric."""
    code, traits = list(METRICS).index(metric), METRICS[metric]
    if traits.normalised:
        totals = X.sum(axis=1, keepdims=True)
        X = X / np.where(totals > 0, totals, 1)
    rows: np.ndarray = np.require(X, dtype, ["C", "W", "A", "E"])
    n, dimensions = rows.shape
    width = LANE_BYTES // rows.itemsize
    panels = _aligned_zeros((math.ceil(n / width), dimensions, width), rows.dtype)
    own = np.zeros(n, rows.dtype)

    def lay_out(first: int) -> None:
        for p in range(first, min(first + PANELS_AT_ONCE, len(panels))):
            block = rows[p * width : (p + 1) * width]
            panels[p, :, : len(block)] = block.T
            if traits.finish and not traits.norm:
                sums = np.empty((len(block), width), rows.dtype)
                sum_terms(code, block, panels[p : p + 1], sums)
                own[p * width : (p + 1) * width] = sums.diagonal()

    thread_map(lay_out, range(0, len(panels), PANELS_AT_ONCE))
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
