"""A built-in descriptor, by its name."""

from pkgutil import resolve_name

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hscbench.errors import InputError
from hscbench.features._rgb import checked_rgb
from hscbench.features.registry import FEATURES


def describe(image: ArrayLike, name: str) -> NDArray[np.floating]:
    """A built-in descriptor of one image.

    Parameters
    ----------
    image : array-like of shape (height, width, 3) and type uint8
        Such as `read_image` gives.
    name : str
        One of those that `hscbench list` shows, unless it is fitted on a whole collection.

    Returns
    -------
    ndarray of shape (d,)

    Examples
    --------
    >>> describe(np.zeros((80, 120, 3), np.uint8), "ehd").shape
    (150,)
    """
    if name not in FEATURES:
        raise InputError(f"There is no feature {name!r}; choose from {', '.join(FEATURES)}.")
    feature = FEATURES[name]
    if feature.parts and all(FEATURES[part].takes == "image" for part in feature.parts):
        raise InputError(
            f"{name!r} is computed over a whole collection: describe every image with "
            f"{', '.join(feature.parts)}, and pass those matrices to hscbench.fuse."
        )
    if feature.takes != "image":
        raise InputError(f"{name!r} is fitted on a whole collection, so one image has none.")
    return resolve_name(feature.function)(checked_rgb(image), **feature.parameters)
