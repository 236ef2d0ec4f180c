"""Histograms of rotation-invariant uniform local binary patterns."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hscbench.features._rgb import checked_rgb
from hscbench.support.jit import kernel

CIRCLES = ((8, 1), (16, 2), (24, 3))  # points, radius
_BORDER = 4


def lbp(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The histograms of scikit-image's "uniform" patterns on three circles: 54 values."""
    luma = np.asarray(Image.fromarray(checked_rgb(rgb)).convert("L"))
    padded = np.pad(luma, _BORDER).astype(np.float64)
    counts = np.concatenate([_pattern_counts(padded, *circle) for circle in CIRCLES])
    return (counts / counts.sum()).astype(np.float32)


def _pattern_counts(padded: NDArray[np.float64], points: int, radius: int) -> NDArray[np.int64]:
    height, width = np.subtract(padded.shape, 2 * _BORDER)
    angles = 2 * np.pi * np.arange(points) / points
    # Rounded and added to the position as scikit-image does, so that even ties fall its way.
    dy, dx = np.round([-radius * np.sin(angles), radius * np.cos(angles)], 5)
    top, left = np.floor(dy).astype(np.int64), np.floor(dx).astype(np.int64)
    rows, columns = np.arange(height), np.arange(width)
    down = (rows + dy[:, None]) - (rows + top[:, None])
    across = (columns + dx[:, None]) - (columns + left[:, None])
    counts = np.zeros(points + 2, np.int64)
    _count(padded, top + _BORDER, left + _BORDER, down, across, np.zeros(width, np.int64), counts)
    return counts


@kernel
def _count(
    padded: NDArray[np.float64],
    top: NDArray[np.int64],
    left: NDArray[np.int64],
    down: NDArray[np.float64],
    across: NDArray[np.float64],
    patterns: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> None:
    points = len(top)
    for y in range(down.shape[1]):
        for point in range(points):
            row, column, v = y + top[point], left[point], down[point, y]
            for x in range(len(patterns)):
                first, second, u = (
                    np.uint64(column + x),
                    np.uint64(column + x + 1),
                    across[point, x],
                )
                upper = (1 - u) * padded[row, first] + u * padded[row, second]
                lower = (1 - u) * padded[row + 1, first] + u * padded[row + 1, second]
                bit = (1 - v) * upper + v * lower >= padded[y + _BORDER, x + _BORDER]
                patterns[x] = 2 * patterns[x] + bit
        for x in range(len(patterns)):
            pattern = patterns[x]
            changes = _ones((pattern ^ (pattern >> 1)) & ((1 << (points - 1)) - 1))
            ones = _ones(pattern)
            patterns[x] = ones if changes <= 2 else points + 1
        for x in range(len(patterns)):
            counts[patterns[x]] += 1
            patterns[x] = 0


@kernel
def _ones(bits: int) -> int:
    """The set bits of a 32-bit number, without a loop, so that it runs in vectors."""
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F
    return (bits * 0x01010101 >> 24) & 0xFF
