"""Stage 3: what lies apart: components, which a wide gap parts from the rest, and outliers."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.hsc_plus._graph import from_lists
from hscbench.clustering.hsc_plus._space import Neighbours
from hscbench.clustering.hsc_plus.design import Design


def find_components(
    neighbours: Neighbours, images: np.ndarray, gap: float, design: Design
) -> np.ndarray:
    """Each row's component. `images` counts the copies or near-copies that each row stands for.

    A row's reach is the distance at which its list first leaps by the gap, or else ends. Neighbours
    are parted only if the gap exceeds the reach of both. So an outlier, whose reach is long, stays.
    """
    indices, distances = neighbours
    n, count = indices.shape
    if count < design.smallest:
        return np.zeros(n, np.intp)
    further = distances[:, design.smallest - 2 :]
    leaps = np.column_stack([further[:, 1:] > gap * further[:, :-1], np.ones(n, bool)])
    reach = further[np.arange(n), leaps.argmax(axis=1)]
    # Enough copies are a component by themselves, if they lie further out than single images reach.
    heavy = images >= design.smallest
    if heavy.mean() < 0.5:
        reach[heavy] = np.minimum(reach[heavy], np.median(reach[~heavy]))
    links = from_lists(indices, distances <= gap * np.maximum(reach[:, None], reach[indices]))
    return connected_components(links, directed=False)[1].astype(np.intp)


def find_outliers(
    neighbours: Neighbours,
    components: np.ndarray,
    gap: float,
    n_clusters: int | None,
    design: Design,
) -> np.ndarray:
    """Rows far beyond their neighbours' own lists, and small components that are too many for k."""
    indices, distances = neighbours
    sizes = np.bincount(components)
    if indices.shape[1] < design.neighbours:
        return np.zeros(len(components), bool)
    outliers = distances[:, design.smallest - 2] > gap**2 * distances[indices, -1].min(axis=1)
    outliers &= components[indices[:, -1]] == components  # not the members of a small component
    if n_clusters and len(sizes) > n_clusters:
        outliers |= surplus(sizes, n_clusters, design)[components]
    return outliers & (outliers.mean() < 0.5)


def surplus(sizes: np.ndarray, n_clusters: int, design: Design) -> np.ndarray:
    """Only k groups can be classes. So the next in size is none, nor are others like it."""
    return sizes <= design.far * np.sort(sizes)[:-n_clusters].max(initial=0)
