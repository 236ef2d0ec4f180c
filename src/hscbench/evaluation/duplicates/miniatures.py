"""The small grey squares that stand in for images, and views of them through windows.

A window is `[[top, bottom], [left, right]]`, in shares of the side. Where an axis runs backwards,
the view is mirrored.
"""

import math

import numpy as np
from PIL import Image

from hscbench.support.jit import kernel

SIDE = 48


def miniature(image: Image.Image) -> np.ndarray:
    return np.asarray(image.convert("L").resize((SIDE, SIDE), Image.Resampling.LANCZOS))


@kernel(fastmath=True)
def _resampled(rows: np.ndarray, start: float, end: float, count: int) -> np.ndarray:
    """The rows from `start` to `end`, as `count` columns. Past an edge, the edge goes on.

    The filter is a triangle that widens with the span, so a crop is as sharp as its original.
    """
    width, step = rows.shape[1], (end - start) * SIDE / count
    sums, columns = np.empty(width, np.float32), np.empty((width, count), np.float32)
    reach = max(abs(step), 1.0)
    for i in range(count):
        centre, total = start * SIDE + (i + 0.5) * step - 0.5, np.float32(0)
        for x in range(width):
            sums[x] = 0
        for y in range(math.ceil(centre - reach), math.floor(centre + reach) + 1):
            weight, row = np.float32(reach - abs(y - centre)), min(max(y, 0), SIDE - 1)
            total += weight
            for x in range(width):
                sums[x] += weight * rows[row, x]
        for x in range(width):
            columns[x, i] = sums[x] / total
    return columns


@kernel(inline="always")
def view(image: np.ndarray, window: np.ndarray, side: int) -> np.ndarray:
    """What a miniature shows through the window, as side×side values."""
    columns = _resampled(image, window[0, 0], window[0, 1], side)
    return _resampled(columns, window[1, 0], window[1, 1], side)
