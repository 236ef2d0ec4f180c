"""Stages 1 to 3 for one set of points: their space, their graph, and what lies apart."""

import numpy as np

from hscbench.clustering.hsc_plus._components import find_components, find_outliers
from hscbench.clustering.hsc_plus._graph import Graph, neighbour_edges
from hscbench.clustering.hsc_plus._leiden import coarsen
from hscbench.clustering.hsc_plus._space import Space, find_neighbours
from hscbench.clustering.hsc_plus.design import Design
from hscbench.distances.registry import METRICS


class Nodes:
    def __init__(
        self,
        points: np.ndarray,
        images: np.ndarray,
        metric: str,
        n_clusters: int | None,
        rng: np.random.Generator,
        design: Design,
    ) -> None:
        """`images` counts the images that each point stands for. The order is random."""
        traits = METRICS[metric]
        self.points, self.angular, self.design = points, traits.angular, design
        self.space = Space(points, design)
        self.rows = self.space.embed(points)
        self.neighbours = find_neighbours(self.rows, design.neighbours)
        gap = design.gap**3 if self.space.flat else design.gap  # there, chance leaves wide gaps
        self.components = find_components(self.neighbours, images, gap, design)
        self.outliers = find_outliers(self.neighbours, self.components, gap, n_clusters, design)
        # An outlier takes the place of the nearest other point, so that it moves no mean.
        self.stand_in = np.arange(len(points))
        if self.outliers.any():
            others = np.flatnonzero(~self.outliers)
            nearest = find_neighbours(self.rows[others], 1, queries=self.rows[self.outliers])
            self.stand_in[self.outliers] = others[nearest.indices[:, 0]]
            self.components = self.components[self.stand_in]
        edges = neighbour_edges(self.neighbours, self.components, design)
        if design.own_metric and not traits.rotatable:
            values = points**2 if traits.histogram else points
            own = find_neighbours(values, design.neighbours, metric)
            edges = edges + design.own_metric * neighbour_edges(own, self.components, design)
        self.graph = Graph(edges)
        self.levels = coarsen(self.graph, rng)

    def leaves(self, n_clusters: int) -> tuple[Graph, np.ndarray]:
        """The first level that is quick to search, if it leaves each cluster several groups."""
        most = max(self.design.most_leaves, 12 * n_clusters)
        enough = [level for level in self.levels if len(level[0]) >= n_clusters]
        return next((level for level in enough if len(level[0]) <= most), enough[-1])
