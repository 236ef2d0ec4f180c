"""The studies that a run can make, and the tables and figures that each gives."""

from dataclasses import dataclass

SCORES = ("rand", "ari", "ami", "nmi", "accuracy", "purity")
CHANCE = ("none", "chance")  # as a feature and an algorithm

BASELINE_FEATURES = ("invariant", "relational", "tamura")
PAPER_FEATURES = ("ehd", "ehd80", *BASELINE_FEATURES)
PAPER_METHODS = ("hierarchical", "spectral", "hsc")
BASELINES = ("lbg", "kmeans")
PAPER_PAIRS = [(f, a) for f in PAPER_FEATURES for a in (*PAPER_METHODS, *BASELINES)]
BASELINE_PAIRS = [(f, a) for f in BASELINE_FEATURES for a in BASELINES]

OTHER_CHOICES = "others"
SENSITIVITY_PARTS = (
    "centroid",
    "single",
    "complete",
    "average",
    "ward",
    "constrained",
    OTHER_CHOICES,
)


@dataclass(frozen=True)
class Study:
    """Its code is in `reporting/<name>/`: `section.py` tabulates and `figures.py` draws."""

    evidence: tuple[str, ...]  # the CSV files that it is reported from, below the collection
    tables: tuple[str, ...]
    figures: tuple[str, ...]
    scored: bool = False  # it adds rows to scores.csv
    gallery: bool = False


def _work(study: str, *names: str) -> tuple[str, ...]:
    return tuple(f"work/{study}/{name}.csv" for name in names)


# In the order of the report.
STUDIES = {
    "paper": Study(
        ("claims.csv", *_work("paper", "scores", "clusters", "neighbours")),
        ("table3", "verdicts", "table1", "table2", "grid", "purity"),
        ("figure3", "figure4"),
        scored=True,
        gallery=True,
    ),
    "leaderboard": Study(
        _work("leaderboard", "scores", "subsamples", "clusters"),
        ("leaderboard_grid", "leaderboard", "leaderboard_clusters"),
        ("leaderboard", "quality_time"),
        scored=True,
        gallery=True,
    ),
    "sensitivity": Study(
        _work("sensitivity", *SENSITIVITY_PARTS), ("sensitivity",), ("sensitivity",)
    ),
    "sigma": Study(
        _work("sigma", "sweep", "steps", "contrast", "shapes"),
        ("sigma_rules", "sigma_shapes"),
        ("sigma_sweep", "sigma_steps", "sigma_contrast", "sigma_shapes"),
    ),
    "keywords": Study(
        _work("keywords", "sizes", "named"),
        ("keyword_linkages", "keyword_classes"),
        ("keyword_sizes",),
        gallery=True,
    ),
}
