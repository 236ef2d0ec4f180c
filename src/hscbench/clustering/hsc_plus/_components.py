"""Connected components: groups of four images or more that a wide gap parts from all the rest."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.hsc_plus._graph import from_lists
from hscbench.clustering.hsc_plus._views import Neighbours

SMALLEST = 4
GAP = 1.6


def find_components(neighbours: Neighbours, images: np.ndarray) -> np.ndarray:
    """Each row's component. `images` counts the copies or near-copies that each row stands for.

    A row's reach is the distance at which its list first leaps by `GAP`, or else ends. Neighbours
    are parted only if they are `GAP` times further apart than the reach of both. So an outlier,
    whose reach is long, stays attached.
    """
    indices, distances = neighbours
    n, count = indices.shape
    if count < SMALLEST:
        return np.zeros(n, np.intp)
    further = distances[:, SMALLEST - 2 :]
    leaps = np.column_stack([further[:, 1:] > GAP * further[:, :-1], np.ones(n, bool)])
    reach = further[np.arange(n), leaps.argmax(axis=1)]
    # Enough copies are a component by themselves, if they lie further out than single images reach.
    heavy = images >= SMALLEST
    if heavy.mean() < 0.5:
        reach[heavy] = np.minimum(reach[heavy], np.median(reach[~heavy]))
    links = from_lists(indices, distances <= GAP * np.maximum(reach[:, None], reach[indices]))
    return connected_components(links, directed=False)[1].astype(np.intp)
