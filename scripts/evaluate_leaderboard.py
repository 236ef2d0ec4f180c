"""Score every chosen method, on the whole collection and on the subsamples."""

from pathlib import Path

import numpy as np

from hscbench.clustering.runs import load_runs
from hscbench.evaluation.geometry import silhouettes
from hscbench.evaluation.scoring import describe_clusters, score_runs, score_subsamples
from hscbench.evaluation.truth import Truth
from hscbench.storage import write_csv


def main(
    images: Path,
    labels: list[Path],
    records: list[Path],
    features: list[Path],
    scores: Path,
    subsamples: Path,
    clusters: Path,
    repeats: dict[str, int],
    metrics: dict[str, str],
) -> None:
    truth, runs = Truth.read(images), load_runs(labels, records)
    table = score_runs(runs, truth, repeats).assign(silhouette=np.nan)
    for file in [] if truth.names else features:
        partitions = [row for (f, _), each in runs.items() if f == file.stem for row in each.labels]
        values = silhouettes(np.load(file, "r"), metrics[file.stem], partitions)
        table.loc[table["feature"] == file.stem, "silhouette"] = values
    write_csv(scores, table)
    write_csv(subsamples, score_subsamples(runs, truth))
    write_csv(clusters, describe_clusters(runs, truth))
