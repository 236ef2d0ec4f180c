"""One algorithm on one feature: every seed, and every subsample."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.clustering.runner import run_estimator
from hscbench.plugins import blaming, load
from hscbench.storage import read_csv


def main(
    features: Path,
    distances: list[Path],
    images: Path,
    labels: Path,
    record: Path,
    clusterer: dict[str, Any],
    repeats: dict[str, Any],
) -> None:
    with blaming(f"algorithm {clusterer['name']} on {features.stem}"):
        result = run_estimator(
            load(clusterer["target"]),
            clusterer["parameters"],
            np.load(features),
            np.load(distances[0], mmap_mode="r") if distances else None,
            precomputed=clusterer["precomputed"],
            **repeats,
        )
    result.save(read_csv(images)["id"], labels, record)
