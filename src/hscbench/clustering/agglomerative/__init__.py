"""Agglomerative clustering, under any linkage."""
