"""Describe one blank image, so that a pretrained model is downloaded before any long work."""

from pathlib import Path

import numpy as np

from hscbench.datasets.sources import Source
from hscbench.features.extractor import Extractor
from hscbench.jobs.job import job
from hscbench.support.plugins import blaming, load
from hscbench.support.storage import read_json, write_array


@job
def main(source: Path, extractor: Extractor, vector: Path) -> None:
    found, blank = np.empty(0), np.zeros((8, 8, 3), np.uint8)
    if read_json(source, Source).root:  # stored descriptors need no model
        with blaming(f"feature {extractor.name}: "):
            found = load(extractor.function)(blank, **extractor.parameters)
    write_array(vector, found)
