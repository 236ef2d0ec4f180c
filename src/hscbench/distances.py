"""Distances between descriptors: the whole matrix, or each row's nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike

from hscbench.errors import InputError, some
from hscbench.jit import kernel
from hscbench.memory import require_memory
from hscbench.parallel import thread_count, thread_map
from hscbench.tiles import METRICS, Packed, distance_tile, finish, pack, sum_terms

TILE = 320  # whole panels of either precision, and a tile fits the second-level cache
BATCH_TERMS = 10**7  # fewer take less time than starting a thread
LARGEST_VALUE = 1e70  # cosine multiplies two sums of squares, which must not overflow


def as_vectors(X: ArrayLike, metric: str) -> np.ndarray:
    """X as a float64 matrix, one row an image, or the reason why the metric cannot take it."""
    if metric not in METRICS:
        raise InputError(f"metric must be one of {some(METRICS)}, not {metric!r}.")
    try:
        X = np.asarray(X).astype(np.float64, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError("Features must be real numbers, as many for every image.") from error
    if X.ndim != 2 or X.size == 0:
        raise InputError(f"Features must have one row for each image, not the shape {X.shape}.")
    least, most = X.min(), X.max()
    if not -LARGEST_VALUE < least <= most < LARGEST_VALUE:
        rows = np.flatnonzero(~(np.abs(X) < LARGEST_VALUE).all(axis=1))
        raise InputError(
            f"Features hold NaN, infinity or a value past {LARGEST_VALUE:g} in row {some(rows)}."
        )
    if least < 0 and metric in ("chi2", "jensenshannon"):
        rows = np.flatnonzero((X < 0).any(axis=1))
        raise InputError(
            f"{metric} compares histograms, but there are negative values in row {some(rows)}."
        )
    return X


def pairwise(X: ArrayLike, metric: str = "l1", Y: ArrayLike | None = None) -> np.ndarray:
    """The float64 distances between the rows of X, or from the rows of X to those of Y.

    The metrics are l1, euclidean, cosine, chi2 and jensenshannon. Equal rows are at exactly 0,
    and without Y the matrix is exactly symmetric.
    """
    symmetric = Y is None
    X = as_vectors(X, metric)
    Y = X if Y is None else as_vectors(Y, metric)
    if X.shape[1] != Y.shape[1]:
        raise InputError(f"X has {X.shape[1]} values in a row, but Y has {Y.shape[1]}.")
    require_memory(len(X), len(Y) / len(X), "A distance matrix")
    left = pack(X, metric)
    right = left if symmetric else pack(Y, metric)
    distances = np.empty((len(X), len(Y)))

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


def nearest_neighbours(
    X: ArrayLike, count: int, metric: str = "l1"
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's `count` nearest other rows: their indices and distances, nearest first.

    The search is exhaustive and holds no n×n matrix. Ties go to the lower index. It runs in
    single precision, except under cosine and jensenshannon, which subtract nearly equal sums.
    """
    X = as_vectors(X, metric)
    n = len(X)
    if not 0 < count < n:
        raise InputError(f"Each of {n:,} images has from 1 to {n - 1:,} neighbours, not {count}.")
    if metric in ("cosine", "jensenshannon"):
        unit, packed = 1.0, pack(X, metric)
    else:
        # Dividing by a power of two is exact, and brings any values into float32's range.
        unit = 2.0 ** np.frexp(max(X.max(), -X.min()))[1]
        scaled = np.divide(X, unit, out=np.empty(X.shape, np.float32))
        packed = pack(scaled, metric, np.float32)
    indices = np.full((n, count), n)
    distances = np.full((n, count), np.inf)
    furthest = np.full(n, np.inf, packed.rows.dtype)

    def search(tiles: list[tuple[slice, slice]]) -> None:
        for rows, columns in tiles:
            tile = distance_tile(packed.take(rows), packed.take(columns))
            _offer(tile, rows.start, columns.start, columns.stop, indices, distances, furthest)

    # A tile serves both its rows and its columns. In a round of this round-robin no span is in
    # two tiles, so no two threads touch the same list.
    spans, threads = _spans(n), thread_count()
    for turn in range(len(spans)):
        pairs = ((i, (turn - i) % len(spans)) for i in range(len(spans)))
        tiles = [(spans[i], spans[j]) for i, j in pairs if i <= j]
        thread_map(search, [tiles[first::threads] for first in range(min(threads, len(tiles)))])
    distances *= unit
    return indices, distances


def _spans(stop: int) -> list[slice]:
    return [slice(first, min(first + TILE, stop)) for first in range(0, stop, TILE)]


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


@kernel(_nrt=False)
def _offer(
    tile: np.ndarray,
    first_row: int,
    first_column: int,
    end_column: int,
    indices: np.ndarray,
    distances: np.ndarray,
    furthest: np.ndarray,
) -> None:
    """Offer each pair i < j of a tile to the neighbour lists of both its ends."""
    for row in range(len(tile)):
        i = first_row + row
        start = i + 1 if i >= first_column else first_column
        offers, limits = tile[row][start - first_column :], furthest[start:end_column]
        for offset in range(len(limits)):
            distance = offers[offset]
            if distance <= furthest[i]:
                furthest[i] = _insert(indices, distances, i, start + offset, distance)
            if distance <= limits[offset]:
                limits[offset] = _insert(indices, distances, start + offset, i, distance)


@kernel(_nrt=False)
def _insert(indices: np.ndarray, distances: np.ndarray, i: int, j: int, distance: float) -> float:
    """Put j in its place in i's sorted list, if it has one; return the list's last distance."""
    last = place = indices.shape[1] - 1
    while place >= 0 and (
        distance < distances[i, place]
        or (distance == distances[i, place] and j < indices[i, place])
    ):
        if place < last:
            indices[i, place + 1], distances[i, place + 1] = indices[i, place], distances[i, place]
        place -= 1
    if place < last:
        indices[i, place + 1], distances[i, place + 1] = j, distance
    return distances[i, last]
