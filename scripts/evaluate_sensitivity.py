"""Judge the paper's claims under one family of readings."""

from pathlib import Path

import numpy as np

from hscbench.clustering.runs import load_runs
from hscbench.evaluation.sensitivity import Study
from hscbench.evaluation.truth import Truth
from hscbench.storage import write_csv


def main(
    images: Path,
    features: list[Path],
    labels: list[Path],
    records: list[Path],
    verdicts: Path,
    repeats: dict[str, int],
    metrics: dict[str, str],
    linkage_chosen_here: bool,
) -> None:
    study = Study({file.stem: np.load(file) for file in features}, metrics, repeats)
    baselines, truth = load_runs(labels, records), Truth.read(images)
    write_csv(verdicts, study.verdicts(verdicts.stem, baselines, truth, linkage_chosen_here))
