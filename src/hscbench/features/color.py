"""The RGB histogram."""

import numpy as np
from numpy.typing import NDArray

from hscbench.features._binning import STEPS, joint_histogram
from hscbench.features._planes import colour_planes


def color(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The share of pixels in each of 8×8×8 colour bins; red counts fastest."""
    return joint_histogram(colour_planes(rgb) // (256 // STEPS))
