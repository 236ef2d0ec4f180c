"""A built-in descriptor, by its name."""

from pkgutil import resolve_name

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hscbench.catalogue import FEATURES
from hscbench.errors import InputError
from hscbench.features.pixels import checked_rgb


def describe(image: ArrayLike, name: str) -> NDArray[np.floating]:
    """The descriptor `name` of an H×W×3 uint8 image, such as `read_image` gives."""
    if name not in FEATURES:
        raise InputError(f"There is no feature {name!r}; choose from {', '.join(FEATURES)}.")
    feature = FEATURES[name]
    if feature.parts:
        raise InputError(
            f"{name!r} is computed over a whole collection: describe every image with "
            f"{', '.join(feature.parts)}, and pass those matrices to hscbench.fuse."
        )
    return resolve_name(feature.function)(checked_rgb(image), **feature.parameters)
