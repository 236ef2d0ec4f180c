"""How many clusters a graph holds."""

import numpy as np
from scipy.sparse import csr_array

from hscbench.clustering.diffusion import sparse_spectrum


def estimate_clusters(graph: csr_array, rng: np.random.Generator) -> int:
    values = sparse_spectrum(graph, min(int(graph.shape[0] ** 0.5) + 2, 100), rng).values
    return int(np.diff(values).argmax()) + 1
