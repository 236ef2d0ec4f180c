"""Renew results/reference from a run on the photos."""

from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.errors import InputError
from hscbench.features.stored import store
from hscbench.jobs.job import job
from hscbench.jobs.matrices import FeatureSettings
from hscbench.jobs.results import Results
from hscbench.planning.paths import REFERENCE, Folder
from hscbench.support.storage import read_json, write_bytes


@job
def main(folder: Folder, copied: list[Path], options: Path, features: FeatureSettings) -> None:
    results, max_side = Results(folder), read_json(options, ReadOptions).max_side
    if not results.info.photos:
        raise InputError(f"the reference is made from the photos: give --config {folder.name}=PATH")
    for extractor in features.extractors:
        if extractor.takes == "image":
            store(REFERENCE, extractor, max_side, results.feature(extractor.name))
    for file in copied:
        write_bytes(REFERENCE / file.relative_to(folder.root), file.read_bytes())
