"""One feature of one shard's images."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.features.extraction import extract
from hscbench.features.matrix import as_matrix
from hscbench.storage import read_json


def main(members: Path, vectors: Path, shard: str, extractor: dict[str, Any]) -> None:
    collection = read_json(members)
    by_pixels = {image["pixels"]: image for image in collection["images"]}
    images = [by_pixels[pixels] for pixels in collection["shards"][shard]]
    ids = [image["id"] for image in images]
    np.save(vectors, as_matrix(extractor["name"], extract(extractor, images), ids))
