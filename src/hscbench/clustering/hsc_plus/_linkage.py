"""Average and Ward's linkage of points, by a chain of nearest neighbours.

Under the squared Euclidean distance both follow from each cluster's mean, size and variance. So no
matrix of distances is held, as SciPy's would be, and many thousands of points can be merged.
"""

import numpy as np

from hscbench.support.jit import kernel
from hscbench.support.links import linked_groups


def merges(
    points: np.ndarray, sizes: np.ndarray | None = None, parents: np.ndarray | None = None
) -> np.ndarray:
    """A point from each side of each merge, in order: by average linkage, or with sizes by Ward's.

    Merges within a parent all come first.
    """
    centred, alike = points - np.median(points, axis=0), np.ones(len(points))
    columns = np.array(centred.T / (np.abs(centred).max() or 1), np.float32, order="C")
    weights, families = (
        np.array(alike if each is None else each, float) for each in (sizes, parents)
    )
    found = _chain(columns, weights, families, sizes is not None)
    return found[np.lexsort(found[:, 2:].T), :2].astype(np.intp)


def cut_tree(pairs: np.ndarray, n_clusters: int) -> np.ndarray:
    """Each point's cluster, after just enough of the merges."""
    n = len(pairs) + 1
    return linked_groups(pairs[: n - n_clusters], n)


@kernel
def _chain(means: np.ndarray, sizes: np.ndarray, parents: np.ndarray, ward: bool) -> np.ndarray:
    """Both sides and the height of each merge, and whether it joins two parents."""
    n = len(sizes)
    found, names, variances = np.empty((n - 1, 4)), np.arange(n) * 1.0, np.zeros(n)
    chain, heights = [0], np.empty(n)
    for last in range(n - 1, 0, -1):  # the clusters that are left fill the places up to this one
        while True:
            a, squares = chain[-1], np.zeros(last + 1, means.dtype)
            for axis in range(len(means)):
                values, own = means[axis], means[axis, a]
                for b in range(last + 1):
                    squares[b] += (values[b] - own) ** 2
            # Only a cluster of the same parent is merged, while there is one.
            across = True
            for b in range(last + 1):
                across &= (parents[a] != parents[b]) | (a == b)
            for b in range(last + 1):
                weight = sizes[a] * sizes[b] / (sizes[a] + sizes[b])
                height = weight * squares[b] if ward else squares[b] + (variances[a] + variances[b])
                heights[b] = height if across | (parents[a] == parents[b]) else np.inf
            heights[a] = np.inf
            b = int(heights[: last + 1].argmin())
            # Of equals the link before wins, so that the chain cannot go round in a circle.
            if len(chain) > 1 and heights[chain[-2]] == heights[b]:
                b = chain[-2]
                break
            chain.append(b)
        found[n - 1 - last] = names[a], names[b], heights[b], across * 1.0
        a, b = min(a, b), max(a, b)
        share = sizes[b] / (sizes[a] + sizes[b])
        apart = squares[chain[-2]] * (1 - share)
        variances[a] += share * (variances[b] - variances[a] + apart)
        means[:, a] += share * (means[:, b] - means[:, a])
        sizes[a] += sizes[b]
        means[:, b], sizes[b], variances[b] = means[:, last], sizes[last], variances[last]
        names[b], parents[b] = names[last], parents[last]
        chain = [b if link == last else link for link in chain if link not in (a, b)] or [0]
    return found
