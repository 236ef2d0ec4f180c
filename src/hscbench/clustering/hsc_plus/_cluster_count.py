"""How many clusters a collection holds, judged from its neighbour graph."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.hsc_plus._bursts import fold_bursts
from hscbench.clustering.hsc_plus._diffusion import ROUNDING, diffusion_embedding, sparse_spectrum
from hscbench.clustering.hsc_plus._merging import merge_rows, small_groups, tightest_merge
from hscbench.clustering.hsc_plus._neighbour_graph import contract, group_means, mutual_graph

FEWEST_ROWS = 9  # fewer are one cluster
MOST_CLUSTERS = 100
CLEAR_GAP = 3.5  # one eigenvalue over the one before it


def estimate_clusters(X: np.ndarray, metric: str, rng: np.random.Generator) -> int:
    """The k at the last clear gap in the spectrum, or else the k of the highest modularity.

    The rows of X are distinct and in random order. It looks no further than √n or `MOST_CLUSTERS`,
    unless the graph is already in that many pieces.
    """
    if len(X) < FEWEST_ROWS:
        return 1
    _, _, neighbours = fold_bursts(X, metric, None)
    graph, most = mutual_graph(neighbours), min(math.isqrt(len(neighbours)), MOST_CLUSTERS)
    pieces = connected_components(graph, directed=False)[0]
    if pieces >= most:
        return pieces
    spectrum = sparse_spectrum(graph, most + 1, rng)

    middle = max(pieces, most // 2) + 1
    embedding = diffusion_embedding(spectrum, middle)
    groups = small_groups(embedding, middle, rng)
    centres, links = group_means(embedding, groups), contract(graph, groups)
    scores = {
        k: modularity(links, merge_rows(centres, k, "euclidean", "ward"))
        for k in range(2, most + 1)
    }
    best = max(scores, key=scores.__getitem__)

    values = np.maximum(spectrum.values, ROUNDING)
    gaps = [k for k in scores if values[k] >= CLEAR_GAP * values[k - 1]]
    if gaps:
        # One class that lies apart makes a gap too, but leaves most of the structure unexplained.
        labels = tightest_merge(diffusion_embedding(spectrum, gaps[-1]), gaps[-1], rng)
        if modularity(graph, labels) >= scores[best] / 2:
            return gaps[-1]
    return best


def modularity(graph: csr_array, labels: np.ndarray) -> float:
    """The share of the weight that lies inside clusters, less the share that chance puts there."""
    shares = contract(graph, labels) / graph.sum()
    return shares.trace() - (shares.sum(axis=1) ** 2).sum()
