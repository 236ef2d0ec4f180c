"""A feature that was computed elsewhere, joined to the images by id."""

from pathlib import Path

import numpy as np

from hscbench.datasets.imports import read_features
from hscbench.features.matrix import as_matrix
from hscbench.storage import read_json


def main(table: Path, members: Path, features: Path) -> None:
    collection = read_json(members)
    ids = [image["id"] for image in collection["images"]]
    labels = {image["id"]: image["label"] for image in collection["images"]}
    np.save(
        features, as_matrix(features.stem, read_features(table, collection["known"], labels), ids)
    )
