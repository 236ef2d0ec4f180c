"""An algorithm on a feature, as the job that runs it is told of it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

# Whether a method is told the number of clusters. One that is not chooses it.
TakesK = Literal["always", "optionally", "never"]
# The metrics that scikit-learn, UMAP and FINCH all have, by the names that they know.
LIBRARY_METRICS = {"l1": "manhattan", "euclidean": "euclidean", "cosine": "cosine"}


class Pair(NamedTuple):
    feature: str
    algorithm: str

    def __str__(self) -> str:
        return f"{self.algorithm} on {self.feature}"


CHANCE = Pair("none", "chance")
EXTERNAL = "external"  # the feature of cluster labels that were made elsewhere


@dataclass(frozen=True)
class Method:
    pair: Pair
    estimator: str  # or the path of a table of cluster labels
    parameters: dict[str, Any] = field(default_factory=dict)
    state: str = ""  # changes with its code or its table
    reads_distances: bool = False
    built_in: bool = True  # ours take distances beside X; a user's in its place
    clusters_argument: str | None = None  # the one that takes k, where its name does not say


@dataclass(frozen=True)
class Repeats:
    clusters: int
    seed: int = 0
    seeds: int = 1
    subsamples: int = 0
