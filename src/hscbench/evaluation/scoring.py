"""Scores stored runs into the tables that everything later reads."""

import numpy as np
import pandas as pd

from hscbench.clustering.runs import Run, Runs
from hscbench.evaluation.scores import cluster_purities, pair_scores, score
from hscbench.evaluation.truth import Truth
from hscbench.progress import progress
from hscbench.studies import CHANCE, SCORES


def _chance_run(images: int, clusters: int, seed: int, seeds: int, **_: int) -> Run:
    """Labels drawn at random: what a score is worth before any method has done anything."""
    all_seeds = list(range(seed, seed + seeds))
    labels = [np.random.default_rng(each).integers(clusters, size=images) for each in all_seeds]
    return Run(all_seeds, np.array(labels), [np.nan] * seeds)


def score_runs(runs: Runs, truth: Truth, repeats: dict[str, int]) -> pd.DataFrame:
    """A row for each run and seed, and for chance where there are labels."""
    rows = []
    if truth.names:
        runs = runs | {CHANCE: _chance_run(len(truth.codes), **repeats)}
    for (feature, algorithm), run in progress(runs.items(), "scoring"):
        for index, labels in enumerate(run.labels):
            rows.append(
                {"feature": feature, "algorithm": algorithm, "seed": run.seeds[index]}
                | {"clusters": len(np.unique(labels))}
                | (score(truth.codes, labels) if truth.names else dict.fromkeys(SCORES, np.nan))
                | {"seconds": run.seconds[index], "sigma": np.nan, "groups": "", "hardware": ""}
                | (run.details[index] if run.details else {})
            )
    return pd.DataFrame(rows)


def score_subsamples(runs: Runs, truth: Truth) -> pd.DataFrame:
    rows = [
        (*method, draw, pair_scores(truth.codes[images], run.subsample_labels[draw])["ari"])
        for method, run in (runs if truth.names else {}).items()
        for draw, images in enumerate(run.subsample_rows)
    ]
    return pd.DataFrame(rows, columns=["feature", "algorithm", "subsample", "ari"])


def describe_clusters(runs: Runs, truth: Truth) -> pd.DataFrame:
    """The size, matched class and purity of every cluster, at each run's first seed."""
    tables = []
    for (feature, algorithm), run in runs.items():
        table = cluster_purities(truth.codes, run.labels[0])
        names = np.array([*(truth.names or [""]), ""], object)
        table["class"] = names[table["matched"]]
        table["purity"] = table["purity"] if truth.names else np.nan
        tables.append(table.assign(feature=feature, algorithm=algorithm))
    columns = ["feature", "algorithm", "cluster", "matched", "class", "size", "purity"]
    return pd.concat(tables)[columns]
