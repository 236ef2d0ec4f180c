"""Clusters of an embedding: many small groups, merged by Ward's rule and left to settle."""

import numpy as np

from hscbench.clustering.agglomerative.linkage import agglomerate
from hscbench.clustering.hsc_plus._neighbour_graph import group_means
from hscbench.distances.matrix import pairwise
from hscbench.support.parallel import thread_map

GROUPS_PER_CLUSTER = 6
GROUP_ITERATIONS = 3
CLUSTER_ITERATIONS = 30
TRIES = 4


def tightest_merge(embedding: np.ndarray, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """The labels from the tightest of several tries. The embedding's rows have length 1."""

    def attempt(rng: np.random.Generator) -> np.ndarray:
        groups = small_groups(embedding, n_clusters, rng)
        merged = merge_rows(group_means(embedding, groups), n_clusters, "euclidean", "ward")
        return settle(embedding, merged[groups], CLUSTER_ITERATIONS)

    def tightness(labels: np.ndarray) -> float:
        return np.bincount(labels) @ (group_means(embedding, labels) ** 2).sum(axis=1)

    return max(thread_map(attempt, rng.spawn(TRIES)), key=tightness)


def small_groups(embedding: np.ndarray, n_clusters: int, rng: np.random.Generator) -> np.ndarray:
    """At least `n_clusters` groups, round seeds drawn as in k-means++, but many at a time."""
    n = len(embedding)
    groups, gaps, seeds = np.zeros(n, np.intp), np.full(n, 4.0), np.empty(0, np.intp)
    for _ in range(min(GROUPS_PER_CLUSTER, n // n_clusters)):
        # The odds of being drawn are a row's gap, so a small and distant class gets a seed.
        urgency = gaps / rng.exponential(size=n)
        urgency[seeds] = -np.inf
        drawn = np.argsort(-urgency, kind="stable")[:n_clusters]
        cosines = embedding @ embedding[drawn].T
        nearest = cosines.argmax(axis=1)
        new_gaps = 1 - cosines[np.arange(n), nearest]
        groups = np.where(new_gaps < gaps, len(seeds) + nearest, groups)
        gaps, seeds = np.minimum(gaps, new_gaps), np.append(seeds, drawn)
    groups[seeds] = np.arange(len(seeds))  # even if two seeds coincide, each keeps a member
    return settle(embedding, groups, GROUP_ITERATIONS)


def merge_rows(rows: np.ndarray, n_clusters: int, metric: str, linkage: str) -> np.ndarray:
    """Labels from agglomerating a few rows."""
    rows = np.ascontiguousarray(rows, np.float64)
    return agglomerate(
        rows,
        pairwise(rows, metric),
        np.arange(len(rows)),
        metric=metric,
        linkage=linkage,
        constraint=1.0,
        n_clusters=n_clusters,
    )[0]


def settle(embedding: np.ndarray, labels: np.ndarray, iterations: int) -> np.ndarray:
    """Lloyd's iterations. A cluster that would lose all its members keeps them."""
    count = labels.max() + 1
    for _ in range(iterations):
        centres = group_means(embedding, labels)
        nearness = embedding @ centres.T
        nearness -= (centres**2).sum(axis=1) / 2
        moved = nearness.argmax(axis=1)
        while (emptied := np.bincount(moved, minlength=count) == 0).any():
            moved = np.where(emptied[labels], labels, moved)
        if (moved == labels).all():
            break
        labels = moved
    return labels
