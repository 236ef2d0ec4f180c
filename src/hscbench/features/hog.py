"""Dalal and Triggs's histograms of oriented gradients, as scikit-image defines them."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hscbench.errors import check_whole
from hscbench.features._rgb import checked_rgb
from hscbench.support.jit import kernel

CELL, ORIENTATIONS = 8, 9
_CLIP, _EPSILON = 0.2, 1e-5
_EDGES = np.pi * np.arange(1, ORIENTATIONS) / ORIENTATIONS
_COSINES, _SINES = np.cos(_EDGES), np.sin(_EDGES)


def hog(image: NDArray[np.uint8], side: int = 48) -> NDArray[np.float32]:
    """Of the grey image at `side` × `side`: cells of 8×8 pixels, in L2-Hys blocks of 2×2."""
    check_whole("side", side, 2 * CELL)
    grey = Image.fromarray(checked_rgb(image)).convert("L")
    square = grey.resize((side, side), Image.Resampling.BICUBIC)
    return _blocks(_cells(np.asarray(square, np.float64))).ravel()


@kernel
def _cells(grey: np.ndarray) -> np.ndarray:
    side, count = len(grey), len(grey) // CELL
    cells = np.zeros((count, count, ORIENTATIONS))
    for y in range(count * CELL):
        for x in range(count * CELL):
            down = grey[y + 1, x] - grey[y - 1, x] if 0 < y < side - 1 else 0.0
            across = grey[y, x + 1] - grey[y, x - 1] if 0 < x < side - 1 else 0.0
            across, down = (across if down > 0 else -across if down else abs(across)), abs(down)
            orientation = 0  # the edges of bins that the gradient has turned past
            for edge in range(ORIENTATIONS - 1):
                orientation += down * _COSINES[edge] > across * _SINES[edge]
            cells[y // CELL, x // CELL, orientation] += math.sqrt(down**2 + across**2)
    return cells / CELL**2


@kernel
def _blocks(cells: np.ndarray) -> np.ndarray:
    count = len(cells) - 1
    blocks = np.empty((count, count, 2, 2, ORIENTATIONS), np.float32)
    for y in range(count):
        for x in range(count):
            block = cells[y : y + 2, x : x + 2]
            block = np.minimum(block / math.sqrt((block**2).sum() + _EPSILON**2), _CLIP)
            blocks[y, x] = block / math.sqrt((block**2).sum() + _EPSILON**2)
    return blocks
