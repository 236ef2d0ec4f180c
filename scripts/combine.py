"""A feature that is made of other features' matrices."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.plugins import load


def main(parts: list[Path], features: Path, extractor: dict[str, Any]) -> None:
    matrices = {file.stem: np.load(file) for file in parts}
    np.save(features, load(extractor["target"])(matrices, **extractor["parameters"]))
