"""The score that chooses between partitions: a silhouette, on rows smoothed over the graph."""

import numpy as np

from hscbench.clustering.hsc_plus._graph import Graph
from hscbench.support.groups import group_sums
from hscbench.support.linear_algebra import unit_rows
from hscbench.support.strips import map_strips

JUDGES = 4000  # the rows whose silhouettes are averaged


class Silhouette:
    """Scores partitions of groups of rows, by the cosine distance.

    Smoothing draws each row towards the middle of its class, whatever the class's shape. Without
    it, noise hides the classes and the finest partition wins.
    """

    def __init__(self, graph: Graph, learnt: np.ndarray, groups: np.ndarray, steps: int) -> None:
        rows = graph.walk(learnt, steps)
        # Smoothing shrinks the rows. Undo that, or the constant in column 0 would take over.
        centre = np.append(np.float32(0), rows[:JUDGES, 1:].mean(axis=0))
        spread = np.linalg.norm(rows[:JUDGES, 1:] - centre[1:])
        scale = np.full_like(centre, np.linalg.norm(learnt[:JUDGES, 1:]) / (spread or 1))
        scale[0] = 1
        rows = map_strips(lambda strip: unit_rows((strip - centre) * scale), rows)
        self.sums, self.sizes = group_sums(rows, groups).astype(float), np.bincount(groups)
        self.judges, self.their_groups = rows[:JUDGES].astype(float), groups[:JUDGES]

    def __call__(self, labels: np.ndarray) -> float:
        """From −1 to 1. One cluster scores −1."""
        if not labels.any():
            return -1
        sizes = np.bincount(labels, self.sizes)
        distances = 1 - self.judges @ (group_sums(self.sums, labels) / sizes[:, None]).T
        own = np.arange(len(distances)), labels[self.their_groups]
        size = sizes[own[1]]
        inside = distances[own] * size / np.maximum(size - 1, 1)
        distances[own] = np.inf
        outside = distances.min(axis=1)
        scores = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-12)
        return float(np.where(size > 1, scores, 0).mean())
