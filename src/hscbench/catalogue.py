"""Every built-in feature and algorithm. A new one is one file and one entry here."""

from dataclasses import dataclass, field
from typing import Any

METRICS = ("l1", "euclidean", "cosine", "chi2", "jensenshannon")
HISTOGRAM_METRICS = ("chi2", "jensenshannon")


@dataclass(frozen=True)
class Feature:
    """A descriptor: `function` takes an H×W×3 uint8 array and returns a vector."""

    function: str
    about: str
    metric: str = "l1"
    signed: bool = False  # it has negative values, so histogram distances make no sense
    pretrained: bool = False
    parts: tuple[str, ...] = ()  # `function` takes these features' matrices instead, by name
    parameters: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Algorithm:
    """A scikit-learn-style clusterer."""

    estimator: str
    about: str
    parameters: dict[str, Any] = field(default_factory=dict)
    euclidean: bool = False  # it ignores the feature's distance
    reads_distances: bool = False  # `fit` takes the feature's distance matrix
    matrices: float = 0  # the n×n float64 matrices that it holds at once, that one included


FEATURES = {
    "ehd": Feature("hscbench.features.ehd:ehd", "MPEG-7 edge histogram, 150 values"),
    "ehd80": Feature("hscbench.features.ehd:ehd80", "its 80 local bins, not quantised"),
    "invariant": Feature("hscbench.features.invariant:invariant", "invariant feature histogram"),
    "relational": Feature(
        "hscbench.features.relational:relational", "invariant relational histogram"
    ),
    "tamura": Feature("hscbench.features.tamura:tamura", "Tamura texture histogram"),
    "color": Feature("hscbench.features.color:color", "RGB histogram"),
    "lbp": Feature("hscbench.features.lbp:lbp", "local binary pattern histograms"),
    "fused": Feature(
        "hscbench.features.fused:fuse",
        "the hand-made descriptors, combined without labels",
        signed=True,
        parts=("ehd", "invariant", "relational", "tamura", "color", "lbp"),
    ),
    "dinov2": Feature(
        "hscbench.features.dinov2:dinov2",
        "DINOv2-small, pretrained (the dinov2 extra)",
        metric="cosine",
        signed=True,
        pretrained=True,
    ),
}

ALGORITHMS = {
    "hierarchical": Algorithm(
        "hscbench.clustering.agglomerative:Agglomerative",
        "agglomerative, centroid linkage",
        reads_distances=True,
        matrices=1.5,
    ),
    "spectral": Algorithm(
        "hscbench.clustering.shi_malik:ShiMalik",
        "Shi and Malik's recursive normalised cut",
        reads_distances=True,
        matrices=1.85,
    ),
    "hsc": Algorithm(
        "hscbench.clustering.hsc:HSC",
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
        "hscbench.clustering.njw:NJW",
        "Ng, Jordan and Weiss's spectral clustering",
        reads_distances=True,
        matrices=1.85,
    ),
    "ward": Algorithm(
        "hscbench.clustering.agglomerative:Agglomerative",
        "agglomerative, Ward's linkage",
        {"linkage": "ward", "metric": "euclidean"},
        euclidean=True,
        matrices=1.5,
    ),
    "spectral_knn": Algorithm(
        "hscbench.clustering.spectral_knn:SpectralKNN",
        "scikit-learn's spectral clustering, 10 neighbours",
        matrices=1,
    ),
    "hsc_plus": Algorithm(
        "hscbench.clustering.hsc_plus:HSCPlus",
        "our hierarchical spectral method, on a sparse graph",
    ),
}
