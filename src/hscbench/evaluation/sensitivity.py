"""The paper's claims under other readings of what it leaves open."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hscbench.clustering.agglomerative.estimator import Agglomerative
from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.runner import Trial, time_in_turns
from hscbench.clustering.runs import Run, Runs
from hscbench.clustering.spectral.hsc import HSC
from hscbench.clustering.spectral.shi_malik import ShiMalik
from hscbench.clustering.spectral.sigma import DISTANCE_RULES
from hscbench.distances.matrix import pairwise
from hscbench.evaluation.claims import judge
from hscbench.evaluation.paper import OTHER_CHOICES, PAPER_FEATURE
from hscbench.evaluation.scores import pair_scores
from hscbench.evaluation.truth import Truth

CONSTRAINT_SHARE = 0.7  # the keyword text's CT, for distances that run to 1


@dataclass(frozen=True)
class Reading:
    feature: str = PAPER_FEATURE
    linkage: str = "centroid"
    sigma: str = "nearest"
    threshold: float = 1.0
    cut: str = "ncut"
    weighted: bool = False


def readings(part: str) -> dict[str, Reading]:
    """One linkage under each σ rule, or the other choices one at a time."""
    ours = Reading()
    if part != OTHER_CHOICES:
        return {
            f"{part}, σ {rule}": replace(ours, linkage=part, sigma=rule) for rule in DISTANCE_RULES
        }
    return (
        {"ehd80": replace(ours, feature="ehd80")}
        | {f"T = {t} × mean": replace(ours, threshold=t) for t in (0.25, 0.5, 0.75, 1.25)}
        | {f"cut at {cut}": replace(ours, cut=cut) for cut in ("zero", "median")}
        | {"weighted centres": replace(ours, weighted=True)}
    )


class Readings:
    """Runs the three methods under any reading, each distinct setting once."""

    def __init__(
        self, features: dict[str, np.ndarray], metrics: dict[str, str], repeats: Repeats
    ) -> None:
        self.features, self.metrics, self.repeats = features, metrics, repeats
        self._distances: dict[tuple[str, str], np.ndarray] = {}
        self._runs: dict[str, Run] = {}

    def trials(self, reading: Reading) -> list[Trial]:
        feature = reading.feature
        metric = "euclidean" if reading.linkage == "ward" else self.metrics[feature]
        if (feature, metric) not in self._distances:
            self._distances = {(feature, metric): pairwise(self.features[feature], metric)}
        distances = self._distances[feature, metric]
        merging = {"linkage": reading.linkage, "constraint": CONSTRAINT_SHARE * distances.max()}
        cutting = {"sigma": reading.sigma, "cut": reading.cut}
        hybrid = {"threshold": reading.threshold, "weighted": reading.weighted}
        settings: list[tuple[str, type, dict[str, Any]]] = [
            ("hierarchical", Agglomerative, merging),
            ("spectral", ShiMalik, cutting),
            ("hsc", HSC, merging | cutting | hybrid),
        ]
        methods = [
            Method(
                Pair(feature, name),
                f"{kind.__module__}:{kind.__name__}",
                given | {"metric": metric},
            )
            for name, kind, given in settings
        ]
        return [Trial(each, self.repeats, self.features[feature], distances) for each in methods]

    def run(self, trial: Trial) -> Run:
        if (key := repr(trial.method)) not in self._runs:
            self._runs[key] = trial.run()
        return self._runs[key]

    def verdicts(
        self, part: str, baselines: Runs, truth: Truth, on_reference: bool
    ) -> pd.DataFrame:
        tables = []
        for name, reading in readings(part).items():
            trials = self.trials(reading)
            runs = {trial.method.pair: self.run(trial) for trial in trials}
            chosen = on_reference and (reading.linkage, reading.feature) == (
                "centroid",
                PAPER_FEATURE,
            )
            scores = {
                f"{score}_{algorithm}": value
                for (_, algorithm), run in runs.items()
                for score, value in pair_scores(truth.codes, run.labels[0]).items()
            }
            table = judge(baselines | runs, time_in_turns(trials), truth, reading.feature, chosen)
            tables.append(table.assign(reading=name, ours=int(reading == Reading()), **scores))
        return pd.concat(tables)
