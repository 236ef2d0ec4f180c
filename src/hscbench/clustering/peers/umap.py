"""UMAP, and then a classic method: `umap_ward`, `umap_kmeans` and `umap_hdbscan`."""

import warnings

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans  # type: ignore[attr-defined]  # newer than the stubs

from hscbench.clustering.agglomerative.estimator import Agglomerative
from hscbench.clustering.peers._library import Peer, library_metric, without_noise


class _OnUMAP(Peer):
    n_neighbors: int
    n_components: int
    min_dist: float
    random_state: int | None

    def _embedding(self, X: np.ndarray) -> np.ndarray:
        from umap import UMAP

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
    """k-means with ten restarts. The parameters between the first and the last are UMAP's.

    Parameters
    ----------
    n_clusters : int, default=2
    metric : {"euclidean", "cosine", "l1"}, default="euclidean"
    n_neighbors : int, default=10
    n_components : int, default=10
    min_dist : float, default=0.0
    random_state : int or None, default=0

    Examples
    --------
    >>> model = UMAPKMeans(10)  # with the peers extra: model.fit_predict(X)
    """

    n_clusters: int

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

    def _labels(self, X: np.ndarray) -> np.ndarray:
        kmeans = KMeans(self.n_clusters, n_init=10, random_state=self.random_state)
        return kmeans.fit_predict(self._embedding(X))


class UMAPWard(_OnUMAP):
    """Ward's linkage, on 50 dimensions from 30 neighbours.

    Parameters
    ----------
    n_clusters : int, default=2
    metric : {"euclidean", "cosine", "l1"}, default="euclidean"
    n_neighbors : int, default=30
    n_components : int, default=50
    min_dist : float, default=0.0
    random_state : int or None, default=0

    Examples
    --------
    >>> model = UMAPWard(10)  # with the peers extra: model.fit_predict(X)
    """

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

    def _labels(self, X: np.ndarray) -> np.ndarray:
        ward = Agglomerative(self.n_clusters, linkage="ward", metric="euclidean")
        return ward.fit_predict(self._embedding(X))


class UMAPHDBSCAN(_OnUMAP):
    """HDBSCAN, which chooses k. `min_cluster_size=None` means √n / 3, and at least 5.

    Parameters
    ----------
    min_cluster_size : int or None, default=None
    metric : {"euclidean", "cosine", "l1"}, default="euclidean"
    n_neighbors : int, default=10
    n_components : int, default=10
    min_dist : float, default=0.0
    random_state : int or None, default=0

    Examples
    --------
    >>> model = UMAPHDBSCAN()  # with the peers extra: model.fit_predict(X)
    """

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

    def _labels(self, X: np.ndarray) -> np.ndarray:
        embedding = self._embedding(X)
        least = self.min_cluster_size or max(5, int(len(embedding) ** 0.5 / 3))
        labels = HDBSCAN(least, copy=False).fit_predict(embedding)
        labels, self.noise_ = without_noise(labels, embedding, "euclidean")
        return labels
