"""Stage 3: bursts of near-copies, which fill each other's neighbour lists and hide all the rest."""

import numpy as np

from hscbench.clustering.base import in_order_of_appearance
from hscbench.clustering.hsc_plus._components import surplus
from hscbench.clustering.hsc_plus._nodes import Nodes
from hscbench.clustering.hsc_plus._structure import has_structure
from hscbench.support.groups import group_means, without_gaps


def find_bursts(nodes: Nodes, n_clusters: int | None, rng: np.random.Generator) -> np.ndarray:
    """Each node's burst. A node that is in none is a burst of one."""
    design, alone = nodes.design, np.arange(len(nodes.rows))
    largest = len(alone) / (n_clusters or design.neighbours) / 2
    if nodes.space.flat:  # any stretch of a curve looks closed
        return alone
    closed = _closed_groups(nodes, largest)
    sizes = np.bincount(closed)
    spacing = nodes.neighbours.distances[:, :1].sum(axis=1)
    spacings = np.bincount(closed, spacing) / sizes
    bursts = spacings < np.median(spacings) / design.tight
    if n_clusters:  # a few closed groups are classes, or pieces that merging will join
        bursts |= surplus(sizes, n_clusters, design) & ((sizes > 1).sum() > design.far * n_clusters)
    elif (sizes > 1).mean() > 0.5 and has_structure(group_means(nodes.points, closed), rng, design):
        # Had they been classes, they would not form clusters themselves.
        return in_order_of_appearance(closed)
    # Other images can have a burst for their only neighbours, and are no part of it.
    return _only(bursts[closed] & (spacing <= design.far * spacings[closed]), closed)


def _closed_groups(nodes: Nodes, largest: float) -> np.ndarray:
    """The first small group around each node that hardly any weight leaves, or the node alone."""
    design, indices, n = nodes.design, nodes.neighbours.indices, len(nodes.rows)
    closed = np.arange(n)
    for graph, groups in nodes.levels[1:]:
        sizes = np.bincount(groups)
        # A large region leaks little anyway, so the allowance shrinks with size.
        leak = design.leak * np.minimum(1, design.neighbours / sizes)
        found = (graph.edges.diagonal() >= (1 - leak) * graph.volumes) & (sizes <= largest)
        found &= np.bincount(groups, closed >= n) == 0
        # A stretch of a chain of poses leaks little too, but its ends list the images beyond.
        members = np.flatnonzero(found[groups])
        own = groups[members]
        places = np.arange(indices.shape[1]) < sizes[own, None] - 1
        strays = (places & (groups[indices[members]] != own[:, None])).sum(axis=1)
        found &= np.bincount(own, strays - design.strays * places.sum(axis=1), len(sizes)) <= 0
        closed = np.where(found[groups], closed.max() + 1 + groups, closed)
    return without_gaps(closed)


def _only(kept: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The same groups, with each node that is not kept alone. The order stays random."""
    return in_order_of_appearance(np.where(kept, groups, -1 - np.arange(len(groups))))
