"""Every study: a target with a section in the report.

`scripts/studies/<name>.py` makes its tables, and `reporting/<name>/figures.py` draws its figures.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hscbench.clustering.method import Pair
from hscbench.evaluation import paper
from hscbench.planning.methods import Methods
from hscbench.planning.paths import TABLE_FORMATS, Folder


@dataclass(frozen=True)
class Study:
    tables: tuple[str, ...]  # the first is printed when a run ends
    figures: tuple[str, ...]
    other_files: Callable[[Folder], list[Path]] = lambda folder: []
    # The methods whose labels it reads, given whether the descriptors are the stored ones.
    pairs: Callable[[Methods, bool], list[Pair]] = lambda methods, stored: []
    features: Callable[[Methods], list[str]] = lambda methods: []  # that it reads beside theirs
    compared: tuple[Pair, ...] | None = None  # those that need intervals, if not all do
    timed_together: tuple[Pair, ...] = ()
    runs_itself: tuple[str, ...] = ()  # algorithms, which must fit in memory too
    settings: tuple[str, ...] = ()  # that its script takes
    parts: tuple[str, ...] = ()  # each is a job of `scripts/studies/<name>_part.py`
    gallery: str | None = None  # the script that adds contact sheets
    scored: bool = False  # it adds rows to scores.csv, and its methods can be explored
    chosen: bool = False  # the user chooses its methods
    ranked: bool = False  # collections are compared by it
    follows: str | None = None  # it comes with that study, if it has any methods
    needs_count: bool = False  # one number of clusters for all its methods
    needs_classes: bool = False
    needs_keywords: bool = False  # and no number of clusters

    def tabulated(self, folder: Folder) -> list[Path]:
        tables = [folder.table(name, form) for name in self.tables for form in TABLE_FORMATS]
        return [*tables, *self.drawn(folder, ["csv"]), *self.other_files(folder)]

    def drawn(self, folder: Folder, formats: Sequence[str]) -> list[Path]:
        return [folder.figure(name, form) for name in self.figures for form in formats]


# In the order of the report.
STUDIES = {
    "paper": Study(
        ("table3", "verdicts", "table1", "table2", "grid", "purity"),
        ("figure3", "figure4"),
        other_files=lambda folder: [folder.claims],
        pairs=lambda methods, stored: paper.PAPER_PAIRS,
        compared=(*paper.THE_THREE, *paper.BASELINE_PAIRS),
        timed_together=tuple(paper.THE_THREE),
        scored=True,
        needs_classes=True,
        needs_count=True,
    ),
    "leaderboard": Study(
        ("leaderboard_grid", "leaderboard", "leaderboard_clusters"),
        ("leaderboard", "quality_time"),
        pairs=Methods.chosen_pairs,
        scored=True,
        chosen=True,
        ranked=True,
    ),
    "sweep": Study(
        ("sweep",),
        ("sweep",),
        pairs=Methods.swept_pairs,
        scored=True,
        chosen=True,
        follows="leaderboard",
    ),
    "sensitivity": Study(
        ("sensitivity",),
        ("sensitivity",),
        pairs=lambda methods, stored: paper.BASELINE_PAIRS,
        features=lambda methods: list(paper.PAPER_FEATURES),
        runs_itself=paper.PAPER_METHODS,
        parts=paper.READINGS,
        needs_classes=True,
        needs_count=True,
    ),
    "sigma": Study(
        ("sigma_rules", "sigma_shapes"),
        ("sigma_sweep", "sigma_steps", "sigma_contrast", "sigma_shapes"),
        features=lambda methods: [methods.settings.sigma_feature],
        needs_count=True,
    ),
    "keywords": Study(
        ("keyword_linkages", "keyword_classes"),
        ("keyword_sizes",),
        settings=("keyword_constraint", "keyword_stop", "keyword_least_size"),
        gallery="keyword_sheets",
        needs_keywords=True,
    ),
}
