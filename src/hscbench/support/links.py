"""Groups from pairs."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def linked_groups(pairs: np.ndarray, count: int) -> np.ndarray:
    """The group of each of `count` items, where a chain of pairs puts two in the same one."""
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), (count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)
