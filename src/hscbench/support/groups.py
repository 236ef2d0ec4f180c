"""Sums and means over groups of rows. Groups are numbered from 0, and none is empty."""

import numpy as np
from scipy.sparse import csc_array


def group_sums(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    n = len(groups)
    members = csc_array((np.ones(n, np.float32), groups, np.arange(n + 1)), (groups.max() + 1, n))
    return members @ X


def group_means(X: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return group_sums(X, groups) / np.bincount(groups).astype(X.dtype)[:, None]


def without_gaps(groups: np.ndarray) -> np.ndarray:
    """The same groups in the same order, with no number left unused."""
    return ((np.bincount(groups) > 0).cumsum() - 1)[groups]
