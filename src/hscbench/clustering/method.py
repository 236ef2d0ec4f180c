"""An algorithm on a feature, as the job that runs it is told of it."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from hscbench.support.memory import Memory

type Count = int | Literal["auto", "classes"]  # of clusters, as the settings give it
# Whether a method is told the number of clusters. One that is not chooses it.
type TakesK = Literal["always", "optionally", "never"]
# The metrics that scikit-learn, UMAP and FINCH all have, by the names that they know.
LIBRARY_METRICS = {"l1": "manhattan", "euclidean": "euclidean", "cosine": "cosine"}


class Pair(NamedTuple):
    feature: str
    algorithm: str

    def __str__(self) -> str:
        return f"{self.algorithm} on {self.feature}"


VOTERS = 10  # the nearest fitted images, which label a new one for a method without `predict`
CHANCE = Pair("none", "chance")
EXTERNAL = "external"  # the feature of cluster labels that were made elsewhere


def _as_word(value: Any) -> str:
    """A value as it can stand in a file's name."""
    text = (
        "null" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )
    return re.sub(r"[^A-Za-z0-9_.+-]+", "_", text).strip("_")[-40:]


@dataclass(frozen=True)
class Variant:
    """An algorithm at one point of a sweep. With neither settings nor k, it is the algorithm."""

    base: str
    settings: dict[str, Any] = field(default_factory=dict)  # from its grid
    k: Count | None = None  # from a list of clusters

    @property
    def words(self) -> dict[str, str]:
        return {_as_word(key): _as_word(value) for key, value in self.settings.items()}

    @property
    def k_words(self) -> list[str]:
        return [] if self.k in (None, "classes") else [f"k={self.k}"]

    @property
    def name(self) -> str:
        parts = [*map("=".join, self.words.items()), *self.k_words]
        return f"{self.base}({','.join(parts)})" if parts else self.base


@dataclass(frozen=True)
class Method:
    pair: Pair
    estimator: str  # or the path of a table of cluster labels
    parameters: dict[str, Any] = field(default_factory=dict)
    state: str = ""  # changes with its code or its table
    reads_distances: bool = False
    built_in: bool = True  # ours take distances beside X; a user's in its place
    clusters_argument: str | None = None  # the one that takes k, where its name does not say
    takes_k: TakesK = "always"
    metric: str = ""  # of its feature
    memory: Memory = field(default_factory=Memory)
    k: Count | None = None  # from a list of clusters
    warm_up: dict[str, Any] = field(default_factory=dict)  # parameters that make one quick


@dataclass(frozen=True)
class Repeats:
    clusters: int  # 0 if the method is to choose
    seed: int = 0
    seeds: int = 1
    subsamples: int = 0
