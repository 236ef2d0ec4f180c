"""Try each σ rule, and a range of σ, on the collection."""

from pathlib import Path

import numpy as np

from hscbench.evaluation.sigma_study import sweep_sigma
from hscbench.evaluation.truth import Truth
from hscbench.storage import write_csv


def main(images: Path, features: Path, sweep: Path, metric: str, clusters: int, seed: int) -> None:
    write_csv(
        sweep, sweep_sigma(np.load(features, "r"), metric, Truth.read(images), clusters, seed)
    )
