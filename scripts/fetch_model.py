"""Describe one blank image, so that a pretrained model is downloaded before any job needs it."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.plugins import load


def main(ready: Path, extractor: dict[str, Any]) -> None:
    load(extractor["target"])(np.zeros((8, 8, 3), np.uint8), **extractor["parameters"])
    ready.touch()
