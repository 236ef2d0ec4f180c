"""Score the paper's grid, and judge its claims."""

from pathlib import Path

import numpy as np

from hscbench.clustering.runs import load_runs
from hscbench.evaluation.claims import judge
from hscbench.evaluation.scores import neighbour_accuracy
from hscbench.evaluation.scoring import describe_clusters, score_runs
from hscbench.evaluation.truth import Truth
from hscbench.storage import write_csv


def main(
    images: Path,
    labels: list[Path],
    records: list[Path],
    distances: list[Path],
    claims: Path,
    scores: Path,
    clusters: Path,
    neighbours: Path,
    repeats: dict[str, int],
    linkage_chosen_here: bool,
) -> None:
    truth, runs = Truth.read(images), load_runs(labels, records)
    write_csv(scores, score_runs(runs, truth, repeats))
    write_csv(clusters, describe_clusters(runs, truth))
    write_csv(claims, judge(runs, truth, "ehd", linkage_chosen_here))
    accuracy = [neighbour_accuracy(truth.codes, np.load(file, "r")) for file in distances]
    write_csv(neighbours, {"feature": [f.stem for f in distances], "neighbour_accuracy": accuracy})
