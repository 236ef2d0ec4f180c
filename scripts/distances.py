"""A feature's distance matrix."""

from pathlib import Path

import numpy as np

from hscbench.distances import pairwise
from hscbench.plugins import blaming


def main(features: Path, distances: Path, metric: str) -> None:
    with blaming(f"the {metric} distance on feature {features.stem}"):
        matrix = pairwise(np.load(features), metric)
    np.save(distances, matrix)
