"""Every built-in algorithm. A new one is one file and one entry here."""

from dataclasses import dataclass, field
from typing import Any

from hscbench.clustering.method import LIBRARY_METRICS, TakesK
from hscbench.support.extras import require_extra
from hscbench.support.memory import Memory


@dataclass(frozen=True)
class Algorithm:
    """A scikit-learn-style clusterer."""

    estimator: str
    about: str
    parameters: dict[str, Any] = field(default_factory=dict)
    own_distance: bool = False  # it ignores the feature's
    reads_distances: bool = False  # `fit` takes the feature's distance matrix
    matrices: float = 0  # the n×n float64 matrices that it holds at once, that one included
    dense_up_to: int | None = None  # rows; those matrices grow no further
    # Parameters that have an effect only while another one has this value.
    only_with: dict[str, tuple[str, Any]] = field(default_factory=dict)
    warm_up: dict[str, Any] = field(default_factory=dict)  # parameters, if any size is slow
    built_in: bool = True
    clusters_argument: str | None = None  # the one that takes k, unless it is n_clusters
    takes_k: TakesK = "always"
    metrics: tuple[str, ...] = ()  # those that it can use, if not all
    other_metric: str | None = None  # its authors', for a feature whose own is not among those
    extra: str | None = None  # the optional dependencies that it needs, and its file in envs/
    imports: tuple[str, ...] = ()  # the packages that show the extra to be installed

    @property
    def memory(self) -> Memory:
        return Memory(self.matrices, self.dense_up_to)

    def metric_on(self, metric: str) -> str:
        """The one that it uses on a feature with this metric."""
        return metric if metric in self.metrics else self.other_metric or metric

    def require_extra(self) -> None:
        require_extra("a chosen algorithm", self.extra, self.imports)


def _peer(estimator: str, about: str, package: str, **traits: Any) -> Algorithm:
    traits.setdefault("metrics", tuple(LIBRARY_METRICS))
    return Algorithm(
        f"hscbench.clustering.peers.{estimator}",
        f"{about} (the peers extra)",
        extra="peers",
        imports=(package,),
        **traits,
    )


COUNTER = "hsc_plus"  # where k is not given, it chooses for the methods that cannot
WITHOUT_K = ("n_clusters", None)
_CONSTRAINT = {"constraint": ("linkage", "constrained")}

ALGORITHMS = {
    "hierarchical": Algorithm(
        "hscbench.clustering.agglomerative.estimator:Agglomerative",
        "merges the two clusters whose means are nearest, again and again",
        reads_distances=True,
        matrices=1.5,
        only_with=_CONSTRAINT,
    ),
    "spectral": Algorithm(
        "hscbench.clustering.spectral.shi_malik:ShiMalik",
        "cuts a graph of similarities in two, again and again (Shi and Malik)",
        reads_distances=True,
        matrices=1.85,
    ),
    "hsc": Algorithm(
        "hscbench.clustering.spectral.hsc:HSC",
        "the paper's hierarchical spectral hybrid",
        reads_distances=True,
        matrices=1.85,
        only_with=_CONSTRAINT,
    ),
    "lbg": Algorithm(
        "hscbench.clustering.lbg:LBG",
        "k-means that grows by splitting centres (Linde, Buzo and Gray)",
        own_distance=True,
    ),
    "kmeans": Algorithm(
        "sklearn.cluster:KMeans",
        "scikit-learn's k-means, ten restarts",
        {"init": "k-means++", "n_init": 10},
        own_distance=True,
    ),
    "njw": Algorithm(
        "hscbench.clustering.spectral.njw:NJW",
        "Ng, Jordan and Weiss's spectral clustering",
        reads_distances=True,
        matrices=1.85,
    ),
    "ward": Algorithm(
        "hscbench.clustering.agglomerative.estimator:Agglomerative",
        "merges the two clusters that add the least variance (Ward)",
        {"linkage": "ward", "metric": "euclidean"},
        own_distance=True,
        matrices=1.5,
        only_with=_CONSTRAINT,
    ),
    "average": Algorithm(
        "hscbench.clustering.agglomerative.estimator:Agglomerative",
        "merges the two clusters whose images are nearest on average",
        {"linkage": "average"},
        reads_distances=True,
        matrices=1.5,
        only_with=_CONSTRAINT,
    ),
    "spectral_knn": Algorithm(
        "hscbench.clustering.spectral.knn:SpectralKNN",
        "scikit-learn's spectral clustering, up to 25 neighbours",
        matrices=1,
    ),
    "hsc_plus": Algorithm(
        "hscbench.clustering.hsc_plus.estimator:HSCPlus",
        "our method, which finds communities in a graph of neighbours",
        takes_k="optionally",
    ),
    "leiden": Algorithm(
        "hscbench.clustering.peers.leiden:Leiden",
        "Leiden communities of a 10-neighbour graph",
        only_with={"resolution": WITHOUT_K},
        takes_k="optionally",
    ),
    "umap_ward": _peer("umap:UMAPWard", "UMAP, then Ward's linkage", "umap", matrices=1.5),
    "umap_kmeans": _peer("umap:UMAPKMeans", "UMAP, then k-means", "umap"),
    "umap_hdbscan": _peer("umap:UMAPHDBSCAN", "UMAP, then HDBSCAN", "umap", takes_k="never"),
    "finch": _peer(
        "finch:Finch",
        "FINCH, by first neighbours",
        "finch",
        metrics=("euclidean", "cosine"),
        other_metric="cosine",
        matrices=2,
        dense_up_to=20_000,
    ),
    "evoc": _peer(
        "evoc:Evoc",
        "EVoC, by cosine",
        "evoc",
        own_distance=True,
        takes_k="optionally",
        only_with={"base_min_cluster_size": WITHOUT_K},
    ),
    "infomap": _peer(
        "infomap:Infomap",
        "Infomap on a graph of neighbours",
        "infomap",
        takes_k="never",
        metrics=(),
    ),
    "turtle": Algorithm(
        "hscbench.clustering.peers.turtle:Turtle",
        "TURTLE: the labels that a linear classifier fits best (the turtle extra)",
        own_distance=True,
        warm_up={"steps": 2},
        extra="turtle",
        imports=("torch",),
    ),
}
