"""The check that stands between an array and the kernels, which do not check their indices."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hscbench.errors import InputError


def checked_rgb(image: ArrayLike) -> NDArray[np.uint8]:
    """The image as a contiguous, read-only array, so that each kernel is compiled once."""
    array = np.asarray(image)
    if array.dtype != np.uint8 or array.ndim != 3 or array.shape[2] != 3 or array.size == 0:
        raise InputError(
            "An image must be a non-empty H×W×3 array of uint8, as read_image gives, "
            f"but this one has shape {array.shape} and type {array.dtype}."
        )
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def is_grey(images: np.ndarray) -> bool:
    return all(np.array_equal(images[..., 0], images[..., channel]) for channel in (1, 2))


def as_grey(images: np.ndarray) -> np.ndarray:
    """One channel, the mean of the three."""
    return (images.sum(axis=-1, keepdims=True, dtype=np.uint16) // 3).astype(np.uint8)
