"""`combined`: `fused`, with the shapes and the layout that `patches` sees."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from hscbench.features.fused import fuse, whitened
from hscbench.support.parallel import one_blas_thread


def combine(parts: Mapping[str, np.ndarray]) -> NDArray[np.float32]:
    """`fuse` of the other parts, then `patches` as one more. It holds roots already."""
    histograms = {name: matrix for name, matrix in parts.items() if name != "patches"}
    with one_blas_thread():
        return np.hstack([fuse(histograms), whitened(parts["patches"], power=1)])
