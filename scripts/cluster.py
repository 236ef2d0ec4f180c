"""One algorithm on one feature: every seed, and every subsample."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from hscbench.clustering.runner import run_estimator
from hscbench.plugins import blaming, load
from hscbench.storage import read_csv


def _import_scikit_learn_alone() -> None:
    """It imports pandas if it can, and does not need it for arrays: a tenth of a short job."""
    sys.modules["pandas"] = None  # type: ignore[assignment]
    import_module("sklearn")
    del sys.modules["pandas"]


def main(
    features: Path,
    distances: list[Path],
    images: Path,
    labels: Path,
    record: Path,
    clusterer: dict[str, Any],
    repeats: dict[str, Any],
) -> None:
    _import_scikit_learn_alone()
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
