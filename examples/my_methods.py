import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA


def mean_colours(image, cells=3):
    """A descriptor: the mean colour of each cell of a grid. `image` is H×W×3 uint8."""
    rows = np.array_split(image / 255, cells)
    return np.ravel([c.mean(axis=(0, 1)) for r in rows for c in np.array_split(r, cells, axis=1)])


class WhitenedKMeans(ClusterMixin, BaseEstimator):
    """An algorithm: k-means on the leading principal components."""

    def __init__(self, n_clusters=8, components=10, random_state=None):
        self.n_clusters, self.components, self.random_state = n_clusters, components, random_state

    def fit(self, X, y=None):
        Z = PCA(self.components, whiten=True, random_state=self.random_state).fit_transform(X)
        self.labels_ = KMeans(self.n_clusters, random_state=self.random_state).fit_predict(Z)
        return self
