"""Each row's nearest neighbours, without an n×n matrix."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hscbench.distances._tiles import TILE, Packed, distance_tile, pack
from hscbench.distances.registry import METRICS
from hscbench.distances.vectors import as_vectors
from hscbench.errors import InputError
from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_count, thread_map

# Of the largest value. Neighbours that lie nearer, typically or anywhere, are lost in its rounding.
FINEST_IN_SINGLE = np.array([2.0**-7, 2.0**-14])


def nearest_neighbours(
    X: ArrayLike, count: int, metric: str = "l1"
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each row's nearest other rows, by exhaustive search.

    It runs in single precision where the metric and the values allow that.

    Parameters
    ----------
    X : array-like of shape (n, d)
    count : int
        From 1 to n − 1.
    metric : str, default="l1"
        One of `pairwise`'s.

    Returns
    -------
    indices, distances : ndarray of shape (n, count)
        Nearest first. Ties go to the lower index.

    Examples
    --------
    >>> nearest_neighbours([[0], [1], [5]], 1)[0].tolist()
    [[1], [0], [1]]
    """
    X = as_vectors(X, metric)
    n = len(X)
    if not 0 < count < n:
        raise InputError(f"Each of {n:,} images has from 1 to {n - 1:,} neighbours, not {count}.")
    if METRICS[metric].linear:
        # Dividing by a power of two is exact, and brings any values into float32's range.
        unit = 2.0 ** np.frexp(max(X.max(), -X.min()))[1]
        scaled = np.divide(X, unit, out=np.empty(X.shape, np.float32))
        indices, distances = _search(pack(scaled, metric, np.float32), count)
        finest = FINEST_IN_SINGLE ** (2 if METRICS[metric].squared else 1)
        if (np.quantile(distances[:, -1], [0.5, 0]) > finest).all():
            return indices, distances * unit
    return _search(pack(X, metric), count)


def _search(packed: Packed, count: int) -> tuple[np.ndarray, np.ndarray]:
    n = len(packed.rows)
    indices = np.full((n, count), n)
    distances = np.full((n, count), np.inf)
    furthest = np.full(n, np.inf, packed.rows.dtype)

    def search(tiles: list[tuple[slice, slice]]) -> None:
        for rows, columns in tiles:
            tile = distance_tile(packed.take(rows), packed.take(columns))
            _offer(tile, rows.start, columns.start, columns.stop, indices, distances, furthest)

    # A tile serves both its rows and its columns. In a round of this round-robin no span is in
    # two tiles, so no two threads touch the same list.
    spans = [slice(first, min(first + TILE, n)) for first in range(0, n, TILE)]
    threads = thread_count()
    for turn in range(len(spans)):
        pairs = ((i, (turn - i) % len(spans)) for i in range(len(spans)))
        tiles = [(spans[i], spans[j]) for i, j in pairs if i <= j]
        thread_map(search, [tiles[first::threads] for first in range(min(threads, len(tiles)))])
    return indices, distances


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
