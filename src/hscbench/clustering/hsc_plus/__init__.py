"""Our method: communities in a sparse graph of neighbours."""
