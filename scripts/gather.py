"""A feature's matrix, from its shards or, without photos, from the stored descriptors."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.errors import InputError
from hscbench.features.matrix import as_matrix
from hscbench.features.stored import observe, restore
from hscbench.plugins import load
from hscbench.storage import read_json


def main(
    members: Path, shards: list[Path], stored: list[Path], features: Path, extractor: dict[str, Any]
) -> None:
    if stored:
        reference, name = stored[0].parent, extractor["name"]
        how = extractor["parameters"], extractor["max_side"]
        try:
            matrix = restore(
                reference, name, lambda: observe(reference, load(extractor["target"]), *how)
            )
        except InputError as error:
            raise InputError(
                f"feature {name}: {error}. Give the photos as --config wang=PATH"
            ) from None
        np.save(features, matrix)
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
