"""Large Euclidean and cosine matrices from BLAS's inner products, which is twice as quick.

Inner products lose the digits of a small distance, so close pairs are measured again by the plain
kernel. The rest agree with it to about twelve digits.
"""

import math

import numpy as np

from hscbench.distances._tiles import Packed, finish, sum_terms
from hscbench.distances.metric import Metric
from hscbench.support.jit import kernel
from hscbench.support.parallel import one_blas_thread, thread_map

FEWEST_ROWS, FEWEST_DIMENSIONS = 2000, 48  # below either, the plain kernel is about as quick
BLOCK = 512  # whole panels
CLOSE = 1e-3  # a squared distance, as a share of the two squared lengths
MIRRORED = 32  # rows at a time, so that their columns stay in the cache


def suits_products(metric: Metric, X: np.ndarray, Y: np.ndarray) -> bool:
    large = min(len(X), len(Y)) >= FEWEST_ROWS and X.shape[1] >= FEWEST_DIMENSIONS
    return large and metric.rotatable


def fill_by_products(left: Packed, right: Packed, angular: bool, distances: np.ndarray) -> None:
    """The blocks are the same on any number of threads, and so are the digits."""
    symmetric = left is right
    squares = [np.vecdot(each.rows, each.rows) for each in (left, right)]

    def fill(top: int) -> None:
        rows = slice(top, top + BLOCK)
        for start in range(top if symmetric else 0, len(right.rows), BLOCK):
            columns = slice(start, start + BLOCK)
            block = left.rows[rows] @ right.rows[columns].T
            if _to_distances(block, squares[0][rows], squares[1][columns], angular):
                _measure_close_pairs(block, left.take(rows), right.take(columns))
            distances[rows, columns] = block
            if symmetric:
                _mirror(block, top, start, distances)

    with one_blas_thread():
        thread_map(fill, range(0, len(left.rows), BLOCK))


@kernel(_nrt=False)
def _to_distances(
    block: np.ndarray, row_squares: np.ndarray, column_squares: np.ndarray, angular: bool
) -> int:
    """Turn products into distances, or into −1 for close pairs. Returns how many those are."""
    close = 0
    for i in range(len(block)):
        row, x = block[i], row_squares[i]
        for j in range(len(row)):
            if angular:
                distance = 1 - row[j] / math.sqrt(x * column_squares[j])
                trusted = CLOSE < distance < 3  # a zero vector gives NaN or infinity
            else:
                square = x + column_squares[j] - 2 * row[j]
                distance, trusted = math.sqrt(abs(square)), square > CLOSE * (x + column_squares[j])
            row[j] = distance if trusted else -1.0
            close += not trusted
    return close


@kernel
def _measure_close_pairs(block: np.ndarray, left: Packed, right: Packed) -> None:
    width = right.panels.shape[2]
    tile = np.empty((1, width))
    for p in range(len(right.panels)):
        column_own = right.own[p * width : (p + 1) * width]
        for i in range(len(block)):
            run = block[i, p * width : (p + 1) * width]
            if run.min() < 0:
                sum_terms(left.metric, left.rows[i : i + 1], right.panels[p : p + 1], tile)
                finish(left.metric, left.own[i : i + 1], column_own, tile)
                for j in range(len(run)):
                    run[j] = tile[0, j] if run[j] < 0 else run[j]


@kernel(_nrt=False)
def _mirror(block: np.ndarray, top: int, start: int, distances: np.ndarray) -> None:
    """Copy what the block holds above the matrix's diagonal to its place below."""
    for first in range(0, len(block), MIRRORED):
        for j in range(block.shape[1]):
            target = distances[start + j][top:]
            for i in range(first, min(first + MIRRORED, len(block), start + j - top)):
                target[i] = block[i, j]
