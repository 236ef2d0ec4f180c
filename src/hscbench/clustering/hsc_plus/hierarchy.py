"""The tree above and below the clusters of `hsc_plus`."""

from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from hscbench.clustering.base import in_order_of_appearance
from hscbench.clustering.hsc_plus._linkage import cut_tree, merges
from hscbench.clustering.hsc_plus._nodes import Nodes
from hscbench.errors import InputError
from hscbench.support.groups import group_means


class Hierarchy:
    """Small groups of rows, merged by Ward's linkage. One level of the tree is the fitted clusters.

    Attributes
    ----------
    leaves : ndarray of shape (n,)
        Each row's small group, from 0 to m − 1.
    linkage : ndarray of shape (m − 1, 4)
        The merges in SciPy's format, for `dendrogram`. A height is the merge's number, from 1.

    Examples
    --------
    >>> from hscbench import HSCPlus
    >>> tree = HSCPlus(2).fit([[0], [1], [10], [11], [100], [101]]).hierarchy_
    >>> tree.cut(3).tolist()
    [0, 0, 1, 1, 2, 2]
    """

    def __init__(self, nodes: Nodes, labels: np.ndarray, node_of: np.ndarray) -> None:
        # A small group that lies in two clusters makes two leaves.
        groups = nodes.leaves(labels.max() + 1)[1]
        codes, leaves = np.unique(groups + len(labels) * labels, return_inverse=True)
        self.leaves, self._clusters = leaves[node_of], codes // len(labels)
        self._means, self._sizes = group_means(nodes.rows, leaves), np.bincount(leaves)

    @cached_property
    def _merges(self) -> np.ndarray:
        return merges(self._means, self._sizes, self._clusters)

    def cut(self, n_clusters: int) -> NDArray[np.intp]:
        """Each row's cluster at the level that has so many, from 1 to m."""
        most = len(self._clusters)
        if not isinstance(n_clusters, Integral) or not 1 <= n_clusters <= most:
            raise InputError(f"The tree has from 1 to {most:,} clusters, not {n_clusters!r}.")
        return in_order_of_appearance(cut_tree(self._merges, n_clusters)[self.leaves])

    @cached_property
    def linkage(self) -> NDArray[np.float64]:
        most = len(self._clusters)
        joined, names, rows = DisjointSet(range(most)), [*range(most)], np.empty((most - 1, 4))
        for step, (a, b) in enumerate(self._merges.tolist()):
            sides = sorted((names[joined[a]], names[joined[b]]))
            joined.merge(a, b)
            names[joined[a]], rows[step] = most + step, (*sides, step + 1, joined.subset_size(a))
        return rows
