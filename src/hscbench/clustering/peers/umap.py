"""UMAP, and then a classic method: `umap_ward`, `umap_kmeans` and `umap_hdbscan`."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cluster import HDBSCAN, KMeans  # type: ignore[attr-defined]  # newer than the stubs

from hscbench.clustering.agglomerative.estimator import Agglomerative
from hscbench.clustering.base import Clusterer
from hscbench.clustering.peers._library import library_metric, without_noise


class _OnUMAP(Clusterer):
    metric: str
    n_neighbors: int
    n_components: int
    min_dist: float
    random_state: int | None

    def _embedding(self, X: ArrayLike, n_clusters: int) -> np.ndarray:
        from umap import UMAP

        X = self._vectors(X, self.metric, n_clusters)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "n_jobs value")  # a seed means one thread
            return UMAP(
                n_neighbors=min(self.n_neighbors, len(X) - 1),
                n_components=min(self.n_components, len(X) - 2),  # as its eigensolver needs
                min_dist=self.min_dist,
                metric=library_metric(self.metric),
                compatibility_layout=True,  # its default, which is announced to change
                random_state=self.random_state,
            ).fit_transform(X)


class UMAPKMeans(_OnUMAP):
    """k-means with ten restarts. The parameters between the first and the last are UMAP's."""

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "euclidean",
        n_neighbors: int = 10,
        n_components: int = 10,
        min_dist: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.min_dist = min_dist
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        kmeans = KMeans(self.n_clusters, n_init=10, random_state=self.random_state)
        self.labels_ = kmeans.fit_predict(self._embedding(X, self.n_clusters))
        return self


class UMAPWard(_OnUMAP):
    """Ward's linkage, on 50 dimensions from 30 neighbours."""

    def __init__(
        self,
        n_clusters: int = 2,
        metric: str = "euclidean",
        n_neighbors: int = 30,
        n_components: int = 50,
        min_dist: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.min_dist = min_dist
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        ward = Agglomerative(self.n_clusters, linkage="ward", metric="euclidean")
        self.labels_ = ward.fit_predict(self._embedding(X, self.n_clusters))
        return self


class UMAPHDBSCAN(_OnUMAP):
    """HDBSCAN, which chooses k. `min_cluster_size=None` means √n / 3, and at least 5."""

    def __init__(
        self,
        min_cluster_size: int | None = None,
        metric: str = "euclidean",
        n_neighbors: int = 10,
        n_components: int = 10,
        min_dist: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.min_cluster_size = min_cluster_size
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.min_dist = min_dist
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        embedding = self._embedding(X, 1)
        least = self.min_cluster_size or max(5, int(len(embedding) ** 0.5 / 3))
        labels = HDBSCAN(least, copy=False).fit_predict(embedding)
        self.labels_, self.noise_ = without_noise(labels, embedding, "euclidean")
        return self
