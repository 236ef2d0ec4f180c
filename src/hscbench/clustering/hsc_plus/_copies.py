"""Exact copies, and an order of the rows that does not depend on how they came."""

import numpy as np

from hscbench.clustering.base import first_equal_rows
from hscbench.support.strips import map_strips


def distinct_rows(X: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One row of each vector, and which is each row's, shuffled alike for any order or scale."""
    direction = rng.standard_normal(X.shape[1])
    # Unlike a matrix product, vecdot gives copies the same digits wherever they stand.
    along = map_strips(lambda rows: np.vecdot(rows.astype(float), direction), X)
    order = np.argsort(along, kind="stable")
    ties = np.flatnonzero(np.diff(along[order]) == 0)
    suspects = order[np.union1d(ties, ties + 1)]
    original = np.arange(len(X))
    original[suspects] = suspects[[*first_equal_rows(X[suspects])]]
    chosen = rng.permutation(order[original[order] == order])
    place = np.empty(len(X), np.intp)
    place[chosen] = np.arange(len(chosen))
    return chosen, place[original]
