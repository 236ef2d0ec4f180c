"""Runs any descriptor, ours or a user's, over a list of images, and checks what it returns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hscbench.datasets.images.reader import read_image
from hscbench.datasets.listing import stamp
from hscbench.errors import InputError
from hscbench.plugins import blaming, load
from hscbench.progress import progress

_BATCH = 32


def _as_vector(result: Any) -> np.ndarray:
    vector = np.asarray(result)
    if vector.dtype.kind not in "biuf" or not vector.size or vector.size not in vector.shape:
        raise InputError(
            f"it returned {type(result).__name__} of shape {vector.shape}, not a vector of numbers"
        )
    return vector.ravel() if vector.dtype == np.float32 else vector.ravel().astype(float)


def _read(image: dict[str, str], max_side: int) -> np.ndarray:
    if stamp(image["path"]) != image["stamp"]:
        raise InputError("the file changed during the run; run again")
    return read_image(image["path"], max_side, max_pixels=None)  # the scan applied the limit


def extract(extractor: dict[str, Any], images: Sequence[dict[str, str]]) -> list[np.ndarray]:
    """A vector for each image (id, path, stamp). A descriptor may offer a faster `batch` form."""
    who, parameters = f"feature {extractor['name']}", extractor["parameters"]
    with blaming(who):
        function = load(extractor["target"])
    batch = getattr(function, "batch", None)
    step = _BATCH if batch else 1
    vectors: list[np.ndarray] = []
    for start in progress(range(0, len(images), step), who):
        with blaming(f"{who} on {images[start]['id']}"):
            pixels = [_read(image, extractor["max_side"]) for image in images[start : start + step]]
            results = batch(pixels, **parameters) if batch else [function(pixels[0], **parameters)]
            vectors += map(_as_vector, results)
    return vectors
