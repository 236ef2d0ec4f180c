"""The search among resolutions: for one that gives k clusters, or for the best of all."""

import math
from collections.abc import Callable
from functools import partial
from operator import call
from typing import Any

import numpy as np
from scipy.special import entr

from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.clustering.hsc_plus._leiden import (
    KEEPING_ALL,
    WITHIN_PARENTS,
    Penalty,
    cost,
    leiden,
    loss,
    move_nodes,
)
from hscbench.clustering.hsc_plus._silhouette import Silhouette
from hscbench.support.groups import without_gaps
from hscbench.support.parallel import thread_map

MOST_NODES = 2500  # the search runs on a graph of about so many groups, or fewer
NODES_PER_CLUSTER = 12  # unless that leaves too few for a cluster
GROUP_VOLUME = 20  # in nodes; a round of grouping stays well below it
ROOTS = (0, 1, 3)  # of `Penalty`; the more, the larger a class may be beside the others
CLEARER = 0.02  # in silhouette, for the second to win
MUCH_CHEAPER, LARGE_CUT = (0.5, 0.7), 0.1  # for the third, if the first cuts nothing, or so much
PASSES = 2
CLOSE_ENOUGH = 1.1  # two resolutions
STEPS_TO_COMPARE, STEPS_TO_COUNT = 2, 4  # of smoothing
LEAST_RESOLUTION, RUNG = 0.35, math.sqrt(2)  # a lower one lets a distant class hide all others
AS_GOOD = 0.04  # of the way from the best silhouette to 0 or 1; the coarsest so near wins
HOPELESS = 0.7  # of the best silhouette so far; finer partitions are then not tried

type Found = tuple[np.ndarray, Penalty]  # labels, and the penalty at which they were found


def coarsen(graph: Graph, n_clusters: int, rng: np.random.Generator) -> tuple[Graph, np.ndarray]:
    """The graph between small groups of closely joined nodes, and each node's group."""
    groups = np.arange(len(graph))
    while len(graph) > max(MOST_NODES, NODES_PER_CLUSTER * n_clusters):
        penalty = Penalty(len(graph) / GROUP_VOLUME)
        joined = move_nodes(graph, np.zeros(len(graph), np.intp), penalty, rng, WITHIN_PARENTS)
        if not n_clusters <= joined.max() + 1 <= 0.8 * len(graph):
            break
        graph, groups = graph.contract(joined), joined[groups]
    return graph, groups


def communities(
    graph: Graph,
    coarse: Graph,
    groups: np.ndarray,
    learnt: np.ndarray,
    n_clusters: int | None,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each node's cluster. The graph has fewer pieces than `n_clusters`."""
    if n_clusters is None:
        labels, penalty = _best_of_all(
            coarse, Silhouette(graph, learnt, groups, STEPS_TO_COUNT), rng
        )
    else:
        # Smoothing is work for a thread that would wait for the last of the three searches.
        tasks: list[Callable[[], Any]] = [
            partial(_with_count, coarse, n_clusters, roots, each)
            for roots, each in zip(ROOTS, rng.spawn(len(ROOTS)), strict=True)
        ]
        tasks.append(partial(Silhouette, graph, learnt, groups, STEPS_TO_COMPARE))
        labels, penalty = _choose(coarse, *thread_map(call, tasks))
    return move_nodes(graph, labels[groups], penalty, rng, KEEPING_ALL)


def _choose(
    graph: Graph, even: Found, uneven: Found, skewed: Found, silhouette: Silhouette
) -> Found:
    """Clusters of even sizes, unless uneven ones are plainly better."""
    # Where even clusters cut little already, it takes more to believe that they are wrong.
    much_cheaper = np.interp(loss(graph, even[0], Penalty(0.0)), (0, LARGE_CUT), MUCH_CHEAPER)
    if _relative_cut(graph, skewed[0]) < much_cheaper * _relative_cut(graph, even[0]):
        return skewed
    return uneven if silhouette(uneven[0]) > silhouette(even[0]) + CLEARER else even


def _relative_cut(graph: Graph, labels: np.ndarray) -> float:
    """The weight between clusters, over the entropy of their volumes.

    Splitting off scraps always cuts little, but it also says little.
    """
    return loss(graph, labels, Penalty(0.0)) / (entr(np.bincount(labels, graph.volumes)).sum() or 1)


def _with_count(graph: Graph, n_clusters: int, roots: int, rng: np.random.Generator) -> Found:
    """Bisect for the least resolution that gives enough clusters, and merge any that are over."""
    low, high = 0.0, math.inf
    resolution = n_clusters ** (0.5**roots) / 12
    too_few, enough = None, np.arange(len(graph))
    while high > max(CLOSE_ENOUGH * low, 1e-9):
        labels = leiden(graph, Penalty(resolution, roots), rng, passes=1)
        if labels.max() + 1 >= n_clusters:
            high, enough = resolution, labels
        else:
            low, too_few = resolution, labels
        if labels.max() + 1 == n_clusters:
            break
        resolution = 2 * low if high == math.inf else math.sqrt(low * high) or high / 2
    penalty = Penalty(high, roots)
    tries = [
        enough,
        *(leiden(graph, penalty, rng, PASSES, start) for start in (enough, too_few, None)),
    ]
    merged = [
        move_nodes(graph, merge_down(graph, labels, n_clusters, penalty), penalty, rng, KEEPING_ALL)
        for labels in tries
        if labels.max() + 1 >= n_clusters
    ]
    return min(merged, key=lambda labels: loss(graph, labels, penalty)), penalty


def merge_down(graph: Graph, labels: np.ndarray, n_clusters: int, penalty: Penalty) -> np.ndarray:
    """Merge the two adjacent clusters whose union adds least to the loss, until enough are left."""
    clusters = graph.contract(labels)
    while len(clusters) > n_clusters:
        a, b, weights = clusters.edge_list()
        volumes, costs = clusters.volumes, cost(penalty, clusters.volumes)
        best = (cost(penalty, volumes[a] + volumes[b]) - costs[a] - costs[b] - 2 * weights).argmin()
        joined = np.arange(len(clusters))
        joined[b[best]] = a[best]
        joined = without_gaps(joined)
        clusters, labels = clusters.contract(joined), joined[labels]
    return labels


def _best_of_all(graph: Graph, silhouette: Silhouette, rng: np.random.Generator) -> Found:
    """Climb a ladder of resolutions, two rungs at a time, and keep the best silhouette."""

    def rung(penalty: Penalty, rng: np.random.Generator) -> tuple[float, np.ndarray, Penalty]:
        labels = leiden(graph, penalty, rng, PASSES)
        return silhouette(labels), labels, penalty

    rungs: list[tuple[float, np.ndarray, Penalty]] = []
    resolution = LEAST_RESOLUTION
    while True:
        penalties = Penalty(resolution), Penalty(resolution * RUNG)
        rungs += thread_map(lambda each: rung(*each), zip(penalties, rng.spawn(2), strict=True))
        best = max(score for score, _, _ in rungs)
        score, labels, penalty = rungs[-1]
        too_fine = labels.max() >= silhouette.sizes.sum() / 4 or penalty.resolution > len(graph) / 4
        if too_fine or (labels.any() and score < HOPELESS * best):
            enough = best - AS_GOOD * min(abs(best), abs(1 - best))
            return next(each for each in rungs if each[0] >= enough)[1:]
        resolution = penalty.resolution * RUNG
