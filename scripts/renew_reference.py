"""Renew results/reference from a run on the photos."""

import numpy as np

from hscbench.datasets.census import Census
from hscbench.errors import InputError
from hscbench.features.extractor import Extractor
from hscbench.features.stored import store
from hscbench.planning.paths import REFERENCE, Folder
from hscbench.support.storage import read_json, write_bytes


def main(folder: Folder, copies: list[str], extractors: list[Extractor], max_side: int) -> None:
    if not read_json(folder.census, Census).photos:
        raise InputError(
            f"the reference is renewed from the photos: give --config {folder.name}=PATH"
        )
    for extractor in extractors:
        store(REFERENCE, extractor, max_side, np.load(folder.feature(extractor.name)))
    for name in copies:
        write_bytes(REFERENCE / name, (folder.root / name).read_bytes())
