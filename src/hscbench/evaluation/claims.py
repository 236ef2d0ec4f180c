"""The paper's claims, each judged on the whole collection and on shared subsamples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hscbench.clustering.runs import Run, Runs
from hscbench.evaluation.scores import cluster_purities, evenness, pair_scores
from hscbench.evaluation.statistics import over_subsamples, verdict
from hscbench.evaluation.truth import Truth
from hscbench.studies import BASELINE_FEATURES

EVEN_ENOUGH = 0.9  # of `evenness`; ten clusters fall below it once one holds about 37%
Measure = Callable[[np.ndarray, np.ndarray], Any]  # of classes and cluster labels


@dataclass(frozen=True)
class Values:
    """A quantity on the whole collection, and on each subsample."""

    whole: Any  # a number, or one for each class
    subsamples: np.ndarray

    def __sub__(self, other: "Values | float") -> "Values":
        if not isinstance(other, Values):
            return Values(self.whole - other, self.subsamples - other)
        paired = len(self.subsamples) == len(other.subsamples)
        differences = self.subsamples - other.subsamples if paired else np.empty(0)
        return Values(self.whole - other.whole, differences)

    @property
    def positive(self) -> str:
        return verdict(self.whole, over_subsamples(self.subsamples))

    def __format__(self, form: str) -> str:
        spread = over_subsamples(self.subsamples)
        if np.isnan(spread.low):
            return f"{self.whole:{form}} (no subsamples)".replace("nan", "n/a")
        return f"{self.whole:{form}} (subsamples {spread.low:{form}} to {spread.high:{form}})"


def _all(differences: list[Values]) -> str:
    verdicts = {difference.positive for difference in differences}
    return next(each for each in ("fails", "inconclusive", "holds") if each in verdicts)


class _Judge:
    def __init__(self, runs: Runs, truth: Truth, feature: str) -> None:
        self.runs, self.truth, self.feature = runs, truth, feature
        self.hsc, self.spectral = runs[feature, "hsc"], runs[feature, "spectral"]
        self.hierarchical = runs[feature, "hierarchical"]

    def measured(self, run: Run, measure: Measure) -> Values:
        codes = self.truth.codes
        whole = np.mean([measure(codes, labels) for labels in run.labels], axis=0)
        parts = zip(run.subsample_rows, run.subsample_labels, strict=True)
        return Values(whole, np.array([measure(codes[rows], labels) for rows, labels in parts]))

    def lead(self, rival: Run, name: str) -> Values:
        def measure(truth: np.ndarray, labels: np.ndarray) -> float:
            return pair_scores(truth, labels)[name]

        return self.measured(self.hsc, measure) - self.measured(rival, measure)

    def beats(self, algorithm: str, features: tuple[str, ...]) -> tuple[str, str]:
        rivals = [self.runs[feature, algorithm] for feature in features]
        leads = [self.lead(rival, "rand") for rival in rivals]
        evidence = [
            f"{algorithm} on {feature}: Rand {lead:+.3f}, ARI {self.lead(rival, 'ari'):+.3f}"
            for feature, rival, lead in zip(features, rivals, leads, strict=True)
        ]
        return _all(leads), f"hsc on {self.feature} minus " + "; minus ".join(evidence)

    def time_order(self) -> tuple[str, str]:
        spectral, hsc, hierarchical = (
            Values(1000 * np.median(run.seconds), 1000 * np.array(run.subsample_seconds))
            for run in (self.spectral, self.hsc, self.hierarchical)
        )
        gaps = [hsc - spectral, hierarchical - hsc]
        return _all(gaps), (
            f"In ms, hsc minus spectral: {gaps[0]:+.1f}; hierarchical minus hsc: {gaps[1]:+.1f}. "
            "This depends on the implementation"
        )

    def hierarchical_skewed(self, chosen_by_it: bool) -> tuple[str, str]:
        singles = self.measured(self.hierarchical, lambda _, labels: sum(np.bincount(labels) == 1))
        clusters = self.hierarchical.labels.max() + 1
        evidence = f"{singles.whole:.0f} of {clusters} clusters hold one image"
        if len(singles.subsamples):
            evidence += f" (subsamples {singles.subsamples.min()} to {singles.subsamples.max()})"
        if 2 * singles.whole != clusters:
            return "fails", evidence
        if chosen_by_it:
            return "by_construction", f"{evidence}. We chose the linkage by this: no confirmation"
        return "holds", evidence

    def hsc_balanced(self) -> tuple[str, str]:
        hsc, spectral, hierarchical = (
            self.measured(run, lambda _, labels: evenness(labels))
            for run in (self.hsc, self.spectral, self.hierarchical)
        )
        return _all([hsc - EVEN_ENOUGH, spectral - EVEN_ENOUGH]), (
            f"Entropy of the sizes over its maximum, even from {EVEN_ENOUGH}: hsc {hsc:.2f}; "
            f"spectral {spectral:.2f}; hierarchical {hierarchical:.2f}"
        )

    def purity_by_cluster(self) -> tuple[str, str]:
        classes = len(self.truth.names)

        def by_class(truth: np.ndarray, labels: np.ndarray) -> np.ndarray:
            purities = cluster_purities(truth, labels).query("matched >= 0").set_index("matched")
            return purities["purity"].reindex(range(classes)).to_numpy()

        gaps = self.measured(self.hsc, by_class) - self.measured(self.spectral, by_class)
        whole = gaps.whole
        purer = Values(np.sum(whole > 0), np.sum(gaps.subsamples.reshape(-1, classes) > 0, axis=1))
        evidence = (
            f"Of {classes} matched clusters, hsc is purer than spectral in {purer:.0f}, "
            f"equal in {np.sum(whole == 0)} and less pure in {np.sum(whole < 0)}"
        )
        if "africa" in self.truth.names:
            evidence += f"; Africa's differs by {whole[self.truth.names.index('africa')]:+.3f}"
        # "All but one" lies between two counts, so that no count is on the line.
        return (purer - (classes - 1.5)).positive, evidence


def judge(runs: Runs, truth: Truth, feature: str, linkage_chosen_here: bool) -> pd.DataFrame:
    """A verdict on each claim, from the three methods on `feature` and the baselines."""
    on = _Judge(runs, truth, feature)
    verdicts = {
        "beats_hierarchical": on.beats("hierarchical", (feature,)),
        "beats_spectral": on.beats("spectral", (feature,)),
        "beats_lbg": on.beats("lbg", BASELINE_FEATURES),
        "beats_kmeans": on.beats("kmeans", BASELINE_FEATURES),
        "time_order": on.time_order(),
        "hierarchical_skewed": on.hierarchical_skewed(linkage_chosen_here),
        "hsc_balanced": on.hsc_balanced(),
        "purity_by_cluster": on.purity_by_cluster(),
    }
    rows = [(claim, *result) for claim, result in verdicts.items()]
    return pd.DataFrame(rows, columns=["claim", "verdict", "evidence"])
