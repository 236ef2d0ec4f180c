"""Every built-in algorithm. A new one is one file and one entry here."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Algorithm:
    """A scikit-learn-style clusterer."""

    estimator: str
    about: str
    parameters: dict[str, Any] = field(default_factory=dict)
    euclidean: bool = False  # it ignores the feature's distance
    reads_distances: bool = False  # `fit` takes the feature's distance matrix
    matrices: float = 0  # the n×n float64 matrices that it holds at once, that one included
    built_in: bool = True
    clusters_argument: str | None = None  # the one that takes k, unless it is n_clusters


ALGORITHMS = {
    "hierarchical": Algorithm(
        "hscbench.clustering.agglomerative.estimator:Agglomerative",
        "agglomerative, centroid linkage",
        reads_distances=True,
        matrices=1.5,
    ),
    "spectral": Algorithm(
        "hscbench.clustering.spectral.shi_malik:ShiMalik",
        "Shi and Malik's recursive normalised cut",
        reads_distances=True,
        matrices=1.85,
    ),
    "hsc": Algorithm(
        "hscbench.clustering.spectral.hsc:HSC",
        "the paper's hierarchical spectral hybrid",
        reads_distances=True,
        matrices=1.85,
    ),
    "lbg": Algorithm("hscbench.clustering.lbg:LBG", "Linde, Buzo and Gray", euclidean=True),
    "kmeans": Algorithm(
        "sklearn.cluster:KMeans",
        "scikit-learn's k-means, ten restarts",
        {"init": "k-means++", "n_init": 10},
        euclidean=True,
    ),
    "njw": Algorithm(
        "hscbench.clustering.spectral.njw:NJW",
        "Ng, Jordan and Weiss's spectral clustering",
        reads_distances=True,
        matrices=1.85,
    ),
    "ward": Algorithm(
        "hscbench.clustering.agglomerative.estimator:Agglomerative",
        "agglomerative, Ward's linkage",
        {"linkage": "ward", "metric": "euclidean"},
        euclidean=True,
        matrices=1.5,
    ),
    "spectral_knn": Algorithm(
        "hscbench.clustering.spectral.knn:SpectralKNN",
        "scikit-learn's spectral clustering, up to 25 neighbours",
        matrices=1,
    ),
    "hsc_plus": Algorithm(
        "hscbench.clustering.hsc_plus.estimator:HSCPlus",
        "our hierarchical spectral method, on a sparse graph",
    ),
}
