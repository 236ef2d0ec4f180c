"""Scores stored runs into the tables that everything later reads."""

from typing import Any

import numpy as np
import pandas as pd

from hscbench.clustering.method import CHANCE, Pair, Repeats
from hscbench.clustering.runs import Run, Runs
from hscbench.evaluation.columns import COLUMNS, SCORES
from hscbench.evaluation.scores import cluster_purities, pair_scores, score
from hscbench.evaluation.truth import Truth
from hscbench.support.progress import progress

_DETAILS = {"sigma": np.nan, "groups": "", "hardware": "", "noise": np.nan, "has_k": True}
_DETAILS |= {"silhouette": np.nan, "predicts": np.nan}


def _chance_run(truth: Truth, repeats: Repeats) -> Run:
    """Labels drawn at random: what a score is worth before any method has done anything."""
    seeds = list(range(repeats.seed, repeats.seed + repeats.seeds))
    count, images = repeats.clusters or len(truth.names), len(truth.codes)
    labels = [np.random.default_rng(each).integers(count, size=images) for each in seeds]
    return Run(seeds, np.array(labels), [np.nan] * len(seeds))


def score_runs(runs: Runs, truth: Truth, repeats: Repeats) -> list[dict[str, Any]]:
    """A row for each run and seed, and for chance where there are labels."""
    rows = []
    if truth.names:
        runs = runs | {CHANCE: _chance_run(truth, repeats)}
    for (feature, algorithm), run in progress(runs.items(), "scoring"):
        for index, labels in enumerate(run.labels):
            rows.append(
                {"feature": feature, "algorithm": algorithm, "seed": run.seeds[index]}
                | {"clusters": len(np.unique(labels))}
                | (score(*truth.beside(labels)) if truth.names else dict.fromkeys(SCORES, np.nan))
                | {"seconds": np.mean(run.turns) if run.turns else run.seconds[index], **_DETAILS}
                | (run.details[index] if run.details else {})
            )
    return rows


def score_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[*COLUMNS, *_DETAILS]).astype({"predicts": float})
    numbers = [*COLUMNS[2:], "sigma", "noise", "silhouette"]
    return table if rows else table.astype(dict.fromkeys(numbers, float))


def score_halves(runs: Runs, truth: Truth) -> dict[Pair, np.ndarray]:
    """Each method's ARI on each of the shared halves."""
    return {
        pair: np.array(
            [pair_scores(truth.codes[rows], labels)["ari"] for rows, labels in run.halves]
        )
        for pair, run in (runs if truth.names else {}).items()
    }


def describe_clusters(run: Run, truth: Truth) -> pd.DataFrame:
    """`cluster_purities` at a run's first seed, with the classes' names."""
    table = cluster_purities(*truth.beside(run.labels[0]))
    names = np.array([*(truth.names or [""]), ""], object)
    table = table.assign(commonest=names[table["commonest"]], matched=names[table["matched"]])
    return table if truth.names else table.assign(purity=np.nan, matched_share=np.nan)
