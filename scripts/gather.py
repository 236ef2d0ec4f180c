"""A feature's matrix, from its shards or, without photos, from the stored descriptors."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.features.matrix import as_matrix
from hscbench.features.stored import restore
from hscbench.storage import read_json


def main(
    members: Path, shards: list[Path], stored: list[Path], features: Path, extractor: dict[str, Any]
) -> None:
    if stored:
        np.save(features, restore(stored[0].parent, extractor))
        return
    collection = read_json(members)
    vectors: dict[str, np.ndarray] = {}
    for file in shards:
        vectors.update(zip(collection["shards"][file.stem], np.load(file), strict=True))
    images = collection["images"]
    rows = [vectors[image["pixels"]] for image in images]
    np.save(features, as_matrix(extractor["name"], rows, [image["id"] for image in images]))
    for outdated in set(shards[0].parent.glob("*.npy")).difference(shards):
        outdated.unlink()
