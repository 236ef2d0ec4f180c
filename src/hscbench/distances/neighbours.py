"""Each row's nearest neighbours, without an n×n matrix."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hscbench.distances._all_pairs import search_all_pairs
from hscbench.distances._cells import search_everywhere, search_near_cells
from hscbench.distances._tiles import pack
from hscbench.distances.registry import METRICS
from hscbench.distances.vectors import as_vectors, check_same_width
from hscbench.errors import InputError

# Of the largest value. Neighbours that lie nearer, typically or anywhere, are lost in its rounding.
FINEST_IN_SINGLE = np.array([2.0**-7, 2.0**-14])
FINEST_IF_GIVEN_IN_SINGLE = np.array([2.0**-40, 0])  # nothing is rounded, but squares can vanish
HARMLESS_POWER = 20  # of two; float32 values up to it need no scaled copy
ALWAYS_EXACT = 12_000  # rows; among so few, a search takes about a second at most


def nearest_neighbours(
    X: ArrayLike,
    count: int,
    metric: str = "l1",
    queries: ArrayLike | None = None,
    exact: bool = True,
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each row's nearest other rows, or the rows that are nearest to each query.

    It runs in single precision where the metric and the values allow that.

    Parameters
    ----------
    X : array-like of shape (n, d)
    count : int
        From 1 to n − 1, or to n with `queries`.
    metric : str, default="l1"
        One of `pairwise`'s.
    queries : array-like of shape (m, d), optional
    exact : bool, default=True
        If False and n is over 12,000, only 5√n to 8√n rows are tried for each list. A few true
        neighbours are then missed, but the distances given are still true.

    Returns
    -------
    indices, distances : ndarray of shape (n, count) or (m, count)
        Nearest first. Ties go to the lower index.

    Examples
    --------
    >>> nearest_neighbours([[0], [1], [5]], 1)[0].tolist()
    [[1], [0], [1]]
    >>> nearest_neighbours([[0], [1], [5]], 2, queries=[[4]])[0].tolist()
    [[2, 1]]
    """
    X = as_vectors(X, metric, keep_single=True)
    sets = [X] if queries is None else [X, as_vectors(queries, metric, keep_single=True)]
    check_same_width(X, sets[-1], "queries")
    most = len(X) - (queries is None)
    if not isinstance(count, Integral) or not 0 < count <= most:
        raise InputError(
            f"Each of {len(X):,} images has from 1 to {most:,} neighbours, not {count}."
        )
    exact = exact or len(X) <= ALWAYS_EXACT
    if METRICS[metric].linear:
        # Dividing by a power of two is exact, and brings any values into float32's range.
        power = math.frexp(max(max(each.max(), -each.min()) for each in sets))[1]
        single = all(each.dtype == np.float32 for each in sets)
        if single and 0 <= power <= HARMLESS_POWER:
            power, scaled = 0, sets
        else:
            scaled = [np.ldexp(each, -power, out=np.empty(each.shape, "f")) for each in sets]
        indices, distances = _search(scaled, count, metric, exact, np.float32)
        finest = FINEST_IF_GIVEN_IN_SINGLE if single else FINEST_IN_SINGLE
        finest = finest ** (2 if METRICS[metric].squared else 1)
        if (np.quantile(distances[:, -1], [0.5, 0]) >= finest).all():
            distances *= 2.0**power
            return indices, distances
    return _search([each.astype(float, copy=False) for each in sets], count, metric, exact, float)


def _search(
    sets: list[np.ndarray], count: int, metric: str, exact: bool, dtype: type
) -> tuple[np.ndarray, np.ndarray]:
    """`sets` holds the rows, and then the queries if there are any."""
    X, own_rows = sets[0], len(sets) == 1
    queries = pack(sets[-1], metric, dtype)
    if not exact:
        return search_near_cells(X, queries, count, metric, own_rows)
    if own_rows:
        return search_all_pairs(queries, count)
    return search_everywhere(X, queries, count, metric)
