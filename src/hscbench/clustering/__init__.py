"""Clustering algorithms, one scikit-learn estimator to a module."""
