"""A listed image's pixels, whether it is a file, lies in a pack or is in memory."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from hscbench.datasets.files import File
from hscbench.datasets.images.decoders import fitted
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.images.reader import decode
from hscbench.datasets.packs import packed_image


@dataclass
class HeldImage(File):
    """One that a caller has in memory, as RGB."""

    image: Any = None


def open_image(file: File, options: ReadOptions) -> tuple[np.ndarray, list[str]]:
    """As `decode` gives them: RGB, with notes of what was converted."""
    if file.location and file.row is None:
        return decode(file.path, options)
    image = file.image if isinstance(file, HeldImage) else packed_image(file)
    if max(size := image.shape[1::-1]) <= options.max_side:
        return image, []
    smaller = Image.fromarray(image).resize(fitted(size, options.max_side))
    return np.array(smaller), [f"reduced from {size[0]}×{size[1]}"]
