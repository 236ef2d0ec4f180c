"""Our hierarchical spectral method, on a sparse neighbour graph."""
