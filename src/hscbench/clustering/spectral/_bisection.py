"""Shi and Malik's cut of a set of points in two."""

import numpy as np

from hscbench.clustering.affinity import AffinityMatrix
from hscbench.clustering.base import check_choice
from hscbench.clustering.spectral._eigen import LAPLACIANS, smoothest

CUTS = ("ncut", "zero", "median")


def check_bisection(laplacian: str, cut: str) -> None:
    check_choice("laplacian", laplacian, LAPLACIANS)
    check_choice("cut", cut, CUTS)


def bisect(
    distances: np.ndarray,
    sigma: float | np.ndarray,
    points: np.ndarray,
    laplacian: str,
    cut: str,
) -> np.ndarray:
    """Which of `points` are on one side. A point that is listed again counts as a copy."""
    nodes, node_of, counts = np.unique(points, return_inverse=True, return_counts=True)
    graph = AffinityMatrix(distances, sigma, nodes, counts)
    components = graph.components()
    if components.any():
        return components[node_of] == 0
    fiedler = smoothest(graph, components, 2, laplacian)[1][1]
    order = np.argsort(fiedler, kind="stable")
    if cut == "zero":
        last = np.clip((fiedler < 0).sum(), 1, len(order) - 1) - 1
    elif cut == "median":
        last = np.abs(2 * counts[order].cumsum()[:-1] - len(points)).argmin()
    else:
        last = _normalised_cuts(graph, order).argmin()
    return order.argsort()[node_of] <= last


def _normalised_cuts(graph: AffinityMatrix, order: np.ndarray) -> np.ndarray:
    """The normalised cut after each node of `order` but the last."""
    volume_before, volume_after = _sums_each_side((graph.counts * graph.degrees)[order])
    before, after = _sums_each_side(graph.cut_changes(order))
    # Either side's sum gives the cut. The lighter side's rounding error is small beside its
    # volume, so that even an outlier with a degree of 1e-200 gets its true value.
    cuts = np.where(volume_before <= volume_after, before, -after)
    return cuts / volume_before + cuts / volume_after


def _sums_each_side(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return values.cumsum()[:-1], values[::-1].cumsum()[-2::-1]
