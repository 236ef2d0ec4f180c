"""The matrix of all distances."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hscbench.distances._products import fill_by_products, suits_products
from hscbench.distances._tiles import TILE, Packed, finish, pack, sum_terms
from hscbench.distances.registry import METRICS
from hscbench.distances.vectors import as_vectors, check_same_width
from hscbench.support.jit import kernel
from hscbench.support.memory import require_memory
from hscbench.support.parallel import thread_count, thread_map

BATCH_TERMS = 10**7  # fewer take less time than starting a thread


def pairwise(X: ArrayLike, metric: str = "l1", Y: ArrayLike | None = None) -> NDArray[np.float64]:
    """The distances between the rows of X, or from the rows of X to those of Y.

    Parameters
    ----------
    X : array-like of shape (n, d)
    metric : {"l1", "euclidean", "cosine", "chi2", "jensenshannon"}, default="l1"
    Y : array-like of shape (m, d), optional

    Returns
    -------
    ndarray of shape (n, n) or (n, m)
        Equal rows are at exactly 0, and without Y the matrix is exactly symmetric.

    Examples
    --------
    >>> pairwise([[0, 0], [3, 4]], "euclidean").tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    symmetric = Y is None
    X = as_vectors(X, metric)
    Y = X if Y is None else as_vectors(Y, metric)
    check_same_width(X, Y, "Y")
    require_memory(len(X), len(Y) / len(X), "A distance matrix")
    left = pack(X, metric)
    right = left if symmetric else pack(Y, metric)
    distances = np.empty((len(X), len(Y)))
    if suits_products(METRICS[metric], X, Y):
        fill_by_products(left, right, METRICS[metric].angular, distances)
        return distances

    # Low strips waste little on the diagonal; tall ones mirror into longer runs of memory.
    width = left.panels.shape[2]
    height = width * min(1 + len(X) // 2000, 4)
    tops = np.arange(0, len(X), height)
    # A share for each thread; with much to do there are more, in case one thread falls behind.
    batches = 1 + distances.size * X.shape[1] // BATCH_TERMS
    shares = min(thread_count() * (1 + batches // 100), batches)
    # Dealt out back and forth, so that the triangle's long and short strips even out.
    turn = np.arange(len(tops)) % (2 * shares)
    owner = np.minimum(turn, 2 * shares - 1 - turn)

    def fill(share: int) -> None:
        tile = np.empty((height, TILE))
        _fill_strips(left, right, tops[owner == share], symmetric, tile, distances)

    thread_map(fill, range(shares))
    return distances


@kernel(_nrt=False)
def _fill_strips(
    left: Packed,
    right: Packed,
    tops: np.ndarray,
    symmetric: bool,
    tile: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Fill strips of rows, tile by tile; if symmetric, from the diagonal on, and mirror them."""
    width = right.panels.shape[2]
    for top in tops:
        rows, row_own = left.rows[top : top + len(tile)], left.own[top : top + len(tile)]
        for start in range(top if symmetric else 0, len(right.rows), TILE):
            panels = right.panels[start // width : (start + TILE) // width]
            column_own = right.own[start : start + TILE]
            sum_terms(left.metric, rows, panels, tile)
            finish(left.metric, row_own, column_own, tile)
            for i in range(len(rows)):
                target = distances[top + i][start:]
                for j in range(len(column_own)):
                    target[j] = tile[i, j]
            for j in range(len(column_own) if symmetric else 0):
                target = distances[start + j][top:]
                for i in range(len(rows)):
                    target[i] = tile[i, j]
