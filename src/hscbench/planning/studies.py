"""Every study: a target with a section in the report.

A function of its name in `jobs/study_tables.py` makes its tables, and
`reporting/<name>/figures.py` draws its figures.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hscbench.clustering.method import EXTERNAL, Pair
from hscbench.datasets.info import DatasetInfo
from hscbench.errors import InputError
from hscbench.evaluation import paper
from hscbench.planning.experiment import Experiment
from hscbench.planning.paths import TABLE_FORMATS, Folder
from hscbench.support.memory import Memory

LEADERBOARD, SWEEP, KEYWORDS = "leaderboard", "sweep", "keywords"
SCALE, IMBALANCE = "scale", "imbalance"
# They join the leaderboard where they have what they need.
SWEEPS = {
    SWEEP: "a grid:, or clusters=[…] with two numbers",
    SCALE: "sample=[…] with two numbers",
    IMBALANCE: "imbalance=[…]",
}
LABELLED, UNLABELLED = "labelled", "unlabelled"


def _possible_k(name: str, experiment: Experiment, info: DatasetInfo) -> None:
    experiment.require_clusters(info)


def _one_k(name: str, experiment: Experiment, info: DatasetInfo) -> None:
    experiment.require_clusters(info)
    if info.held_out:
        raise InputError(
            f"the target {name} fits and scores the same images, so it takes no holdout"
        )
    if not experiment.main_count(info):
        raise InputError(f"the target {name} needs a number of clusters, as in clusters=10")


def _classes(name: str, experiment: Experiment, info: DatasetInfo) -> None:
    if not info.classes:
        raise InputError(f"the target {name} needs labelled images of two classes or more")
    experiment.require_clusters(info)


def _classes_and_one_k(name: str, experiment: Experiment, info: DatasetInfo) -> None:
    _classes(name, experiment, info)
    _one_k(name, experiment, info)


def subset_values(study: str, collection: Any) -> list[float]:
    """The sizes or the ratios of a study that clusters parts of a collection."""
    sizes = collection.sample if len(collection.sample or ()) > 1 else []
    return (collection.imbalance or []) if study == IMBALANCE else sizes


def _on_subsets(name: str, **traits: Any) -> Study:
    def pairs(methods: Any, stored: bool) -> list[Pair]:
        chosen = methods.chosen_pairs(stored) if subset_values(name, methods.collection) else []
        return [pair for pair in chosen if pair.feature != EXTERNAL]

    return Study((name,), (name,), inputs=(f"work/{name}/subsets.json",), pairs=pairs, **traits)


@dataclass(frozen=True)
class Study:
    """Its functions take the run's `Methods`, which jobs start sooner without importing."""

    tables: tuple[str, ...]  # the first is printed when a run ends
    figures: tuple[str, ...]
    other_files: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()  # made by rules of its own
    # The methods that it scores, given whether the descriptors are the stored ones.
    pairs: Callable[[Any, bool], list[Pair]] = lambda methods, stored: []
    baselines: tuple[Pair, ...] = ()  # whose labels it reads beside theirs
    features: Callable[[Any], list[str]] = lambda methods: []  # that it reads beside theirs
    compared: tuple[Pair, ...] | None = None  # those that need intervals, if not all do
    timed: tuple[Pair, ...] = ()  # in turns
    algorithms: tuple[str, ...] = ()  # that it cannot do without
    settings: tuple[str, ...] = ()  # its own
    chosen_by: tuple[str, ...] = ()  # with one of these set, the default target includes it
    check: Callable[[str, Experiment, DatasetInfo], None] = _possible_k

    def files(self, folder: Folder, figure_formats: Sequence[str]) -> list[Path]:
        files = [folder.table(name, form) for name in self.tables for form in TABLE_FORMATS]
        files += [folder.figure(n, form) for n in self.figures for form in ("csv", *figure_formats)]
        return files + [folder.root / name for name in self.other_files]


# In the order of the report.
STUDIES = {
    "paper": Study(
        ("table3", "verdicts", "table1", "table2", "grid", "purity"),
        ("figure3", "figure4"),
        ("claims.csv",),
        pairs=lambda methods, stored: paper.PAPER_PAIRS,
        compared=(*paper.THE_THREE, *paper.BASELINE_PAIRS),
        timed=tuple(paper.THE_THREE),
        algorithms=paper.PAPER_METHODS,
        check=_classes_and_one_k,
    ),
    LEADERBOARD: Study(
        ("leaderboard_grid", "leaderboard", "leaderboard_clusters"),
        ("leaderboard", "quality_time", "class_map"),
        ("work/leaderboard/scores.csv",),
        pairs=lambda methods, stored: methods.chosen_pairs(stored),
        chosen_by=(
            "features",
            "own_features",
            "feature_tables",
            "algorithms",
            "own_algorithms",
            "cluster_tables",
        ),
    ),
    SWEEP: Study(("sweep",), ("sweep",), pairs=lambda methods, stored: methods.swept_pairs(stored)),
    SCALE: _on_subsets(SCALE),
    IMBALANCE: _on_subsets(IMBALANCE, check=_classes),
    "sensitivity": Study(
        ("sensitivity",),
        ("sensitivity",),
        inputs=tuple(f"work/sensitivity/{family}.csv" for family in paper.READINGS),
        baselines=tuple(paper.BASELINE_PAIRS),
        features=lambda methods: list(paper.PAPER_FEATURES),
        algorithms=paper.PAPER_METHODS,
        check=_classes_and_one_k,
    ),
    "sigma": Study(
        ("sigma_rules", "sigma_shapes"),
        ("sigma_sweep", "sigma_steps", "sigma_contrast", "sigma_shapes"),
        inputs=("work/sigma/sweeps.json",),
        features=lambda methods: [methods.settings.sigma_feature],
        chosen_by=("sigma_feature",),
        check=_one_k,
    ),
    KEYWORDS: Study(
        ("keyword_linkages", "keyword_classes"),
        ("keyword_sizes",),
        inputs=("work/keywords/sizes.csv", "work/keywords/named.csv", "keyword_labels.csv"),
        settings=("keyword_constraint", "keyword_stop", "keyword_least_size"),
        chosen_by=("keywords",),
        check=lambda name, experiment, info: None,
    ),
}


@dataclass(frozen=True)
class Needs:
    """What a run asks of the images. Only a job can tell if they suffice."""

    experiment: Experiment
    asked: list[str]
    memory: dict[str, dict[str, Memory]]  # by study: that of each algorithm that must fit
    single_files: dict[str, Memory]  # the same, for labels that are targets themselves
    idle_if: dict[str, str]  # the refusals of settings that do nothing with labels, or without

    def possible_studies(self, info: DatasetInfo) -> list[str]:
        """An earlier study is left out if it cannot be made, and one that was asked for refused."""
        if refusal := self.idle_if.get(LABELLED if info.classes else UNLABELLED):
            raise InputError(refusal)
        if self.single_files:
            self.experiment.require_clusters(info)
            self.experiment.require_memory(self.single_files, info)
        possible = []
        for name, memory in self.memory.items():
            try:
                STUDIES[name].check(name, self.experiment, info)
                self.experiment.require_memory(memory, info)
                possible.append(name)
            except InputError:
                if name in self.asked:
                    raise
        return possible
