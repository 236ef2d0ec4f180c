"""The paper's claims, each judged by a 95% interval."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.clustering.runs import Run, Runs
from hscbench.evaluation.paper import BASELINE_FEATURES, PAPER_METHODS
from hscbench.evaluation.scores import cluster_purities, evenness, pair_scores
from hscbench.evaluation.statistics import Interval, over_halves, over_repeats
from hscbench.evaluation.truth import Truth

type Timings = dict[str, list[float]]  # see `runner.time_in_turns`
EVEN_ENOUGH = 0.9  # of `evenness`; ten clusters fall below it once one holds about 37%
type Measure = Callable[[np.ndarray, np.ndarray], Any]  # of classes and cluster labels


@dataclass(frozen=True)
class Values:
    """A quantity on the whole collection, and on each subsample."""

    whole: Any  # a number, or one for each class
    subsamples: np.ndarray

    def __sub__(self, other: Values | float) -> Values:
        if not isinstance(other, Values):
            return Values(self.whole - other, self.subsamples - other)
        paired = len(self.subsamples) == len(other.subsamples)
        differences = self.subsamples - other.subsamples if paired else np.empty(0)
        return Values(self.whole - other.whole, differences)

    @property
    def interval(self) -> Interval:
        return over_halves(self.whole, self.subsamples)

    def __format__(self, form: str) -> str:
        return _shown(self.interval, form)


@dataclass(frozen=True)
class Evidence:
    """What a verdict rests on, for a plot."""

    measure: str = ""
    intervals: dict[str, Interval] = field(default_factory=dict)
    form: str = "+.3f"
    threshold: float = 0
    note: str = ""


type Judgement = tuple[str, str, Evidence]  # the verdict, and its evidence in words and for a plot


def _shown(interval: Interval, form: str) -> str:
    if np.isnan(interval.margin):
        return f"{interval.centre:{form}} (no interval)".replace("+nan", "n/a").replace(
            "nan", "n/a"
        )
    return f"{interval.centre:{form}} ({interval.low:{form}} to {interval.high:{form}})"


def _all_positive(intervals: list[Interval]) -> str:
    verdicts = {interval.is_positive for interval in intervals}
    return next(each for each in ("fails", "inconclusive", "holds") if each in verdicts)


class _Missing(Exception):
    """What a claim needs was not computed."""


@dataclass
class _Judge:
    runs: Runs
    truth: Truth
    feature: str

    def run(self, algorithm: str, feature: str | None = None) -> Run:
        if (pair := Pair(feature or self.feature, algorithm)) not in self.runs:
            raise _Missing(pair)
        return self.runs[pair]

    def measured(self, run: Run, measure: Measure) -> Values:
        codes = self.truth.codes
        whole = np.mean([measure(codes, labels) for labels in run.labels], axis=0)
        return Values(
            whole, np.array([measure(codes[rows], labels) for rows, labels in run.halves])
        )

    def lead(self, rival: Run, name: str) -> Values:
        def measure(truth: np.ndarray, labels: np.ndarray) -> float:
            return pair_scores(truth, labels)[name]

        return self.measured(self.run("hsc"), measure) - self.measured(rival, measure)

    def beats(self, algorithm: str, features: tuple[str, ...]) -> Judgement:
        rivals = [self.run(algorithm, feature) for feature in features]
        leads = [self.lead(rival, "rand") for rival in rivals]
        evidence = [
            f"{algorithm} on {feature}: Rand {lead:+.3f}, ARI {self.lead(rival, 'ari'):+.3f}"
            for feature, rival, lead in zip(features, rivals, leads, strict=True)
        ]
        intervals = {
            f"over {algorithm} on {feature}": lead.interval
            for feature, lead in zip(features, leads, strict=True)
        }
        measure = "The hybrid's lead in Rand index. To the right of the line it is ahead."
        words = f"hsc on {self.feature} minus " + "; minus ".join(evidence)
        return _all_positive([*intervals.values()]), words, Evidence(measure, intervals)

    def time_order(self, timings: Timings) -> Judgement:
        if untimed := [name for name in PAPER_METHODS if name not in timings]:
            raise _Missing(Pair(self.feature, untimed[0]))
        spectral, hsc, hierarchical = (
            1000 * np.array(timings[name]) for name in ("spectral", "hsc", "hierarchical")
        )
        gaps = [over_repeats(hsc - spectral), over_repeats(hierarchical - hsc)]
        first, second = (_shown(gap, "+.1f") for gap in gaps)
        words = (
            f"In ms of CPU, over {len(hsc)} rounds in turns, hsc minus spectral: {first}; "
            f"hierarchical minus hsc: {second}. This depends on the implementation"
        )
        intervals = dict(zip(("hsc over spectral", "hierarchical over hsc"), gaps, strict=True))
        measure = "Milliseconds more. The claim needs both to the right of the line."
        note = "This depends on the implementation."
        return _all_positive(gaps), words, Evidence(measure, intervals, "+.1f", note=note)

    def hierarchical_skewed(self, chosen_by_it: bool) -> Judgement:
        run = self.run("hierarchical")
        singles = self.measured(run, lambda _, labels: sum(np.bincount(labels) == 1))
        clusters = int(run.labels.max()) + 1
        evidence = f"{singles.whole:.0f} of {clusters} clusters hold one image"
        if len(singles.subsamples):
            evidence += (
                f" (in the halves, from {singles.subsamples.min()} to {singles.subsamples.max()})"
            )
        measure = f"Clusters of one image. The line is at half of all {clusters}."
        details = Evidence(measure, {"hierarchical": Interval(singles.whole)}, ".0f", clusters / 2)
        if abs(2 * singles.whole - clusters) > 1:
            return "fails", evidence, details
        if chosen_by_it:
            note = "We chose the linkage by this: no confirmation"
            return "by_construction", f"{evidence}. {note}", replace(details, note=f"{note}.")
        return "holds", evidence, details

    def hsc_balanced(self) -> Judgement:
        hsc, spectral, hierarchical = (
            self.measured(self.run(name), lambda _, labels: evenness(labels))
            for name in ("hsc", "spectral", "hierarchical")
        )
        verdict = _all_positive([(each - EVEN_ENOUGH).interval for each in (hsc, spectral)])
        words = (
            f"Entropy of the sizes over its maximum, even from {EVEN_ENOUGH}: hsc {hsc:.2f}; "
            f"spectral {spectral:.2f}; hierarchical {hierarchical:.2f}"
        )
        measure = f"Evenness, which is 1 for equal sizes. The line is at {EVEN_ENOUGH}."
        intervals = {"hsc": hsc.interval, "spectral": spectral.interval}
        return verdict, words, Evidence(measure, intervals, ".2f", EVEN_ENOUGH)

    def purity_by_cluster(self) -> Judgement:
        classes = len(self.truth.names)

        def by_class(truth: np.ndarray, labels: np.ndarray) -> np.ndarray:
            purities = cluster_purities(truth, labels)
            shares = np.full(classes + 1, np.nan)  # the last takes the clusters without a class
            shares[purities["matched"]] = purities["matched_share"]
            return shares[:-1]

        gaps = self.measured(self.run("hsc"), by_class) - self.measured(
            self.run("spectral"), by_class
        )
        whole = gaps.whole
        purer = Values(np.sum(whole > 0), np.sum(gaps.subsamples.reshape(-1, classes) > 0, axis=1))
        evidence = (
            f"Of {classes} classes, the share of the matched cluster is higher under hsc than "
            f"under spectral for {purer:z.0f}, equal for {np.sum(whole == 0)} and lower for "
            f"{np.sum(whole < 0)}"
        )
        if "africa" in self.truth.names:
            evidence += f"; Africa's differs by {whole[self.truth.names.index('africa')]:+.3f}"
        # "All but one" lies between two counts, so that no count is on the line.
        measure = f"Classes, of {classes}, whose cluster is purer. The claim is past the line."
        details = Evidence(measure, {"hsc over spectral": purer.interval}, ".0f", classes - 1.5)
        return (purer - details.threshold).interval.is_positive, evidence, details


def judge(
    runs: Runs, timings: Timings, truth: Truth, feature: str, linkage_chosen_here: bool
) -> pd.DataFrame:
    """A verdict on each claim, from the three methods on `feature` and the baselines."""
    on = _Judge(runs, truth, feature)
    claims: dict[str, Callable[[], Judgement]] = {
        "beats_hierarchical": lambda: on.beats("hierarchical", (feature,)),
        "beats_spectral": lambda: on.beats("spectral", (feature,)),
        "beats_lbg": lambda: on.beats("lbg", BASELINE_FEATURES),
        "beats_kmeans": lambda: on.beats("kmeans", BASELINE_FEATURES),
        "time_order": lambda: on.time_order(timings),
        "hierarchical_skewed": lambda: on.hierarchical_skewed(linkage_chosen_here),
        "hsc_balanced": on.hsc_balanced,
        "purity_by_cluster": on.purity_by_cluster,
    }
    rows = []
    for claim, verdict in claims.items():
        try:
            rows.append((claim, *verdict()))
        except _Missing as missing:
            words = f"Not judged, since {missing} failed"
            rows.append((claim, "inconclusive", words, Evidence(note=f"{words}.")))
    return pd.DataFrame(rows, columns=["claim", "verdict", "evidence", "details"])
