"""`pixels`: the images themselves, at one small size for a whole collection."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hscbench.errors import check_whole
from hscbench.features._rgb import checked_rgb
from hscbench.support.parallel import thread_map


def _resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    if image.shape[:2] == (height, width):
        return image
    return np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC))


def pixels(images: Sequence[NDArray[np.uint8]], side: int = 32) -> NDArray[np.float32]:
    """A row of values from 0 to 1 for each image: one for a pixel if all are grey, else three.

    Height and width are cut to `side` at the most, and all images take the commonest size.
    """
    check_whole("side", side, 1)

    def reduced(index: int) -> np.ndarray:
        image = checked_rgb(images[index])
        return _resized(image, min(image.shape[0], side), min(image.shape[1], side))

    small = thread_map(reduced, range(len(images)))
    sizes = Counter(image.shape[:2] for image in small)
    size = max(sizes, key=lambda each: (sizes[each], each))
    stack = np.stack([_resized(image, *size) for image in small])
    if all(np.array_equal(stack[..., 0], stack[..., channel]) for channel in (1, 2)):
        stack = stack[..., 0]
    return np.divide(stack.reshape(len(stack), -1), 255, dtype=np.float32)
