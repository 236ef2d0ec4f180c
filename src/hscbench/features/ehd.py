"""The MPEG-7 edge histogram descriptor."""

from math import isqrt

import numpy as np
from numpy.typing import NDArray

from hscbench.features._rgb import checked_rgb
from hscbench.support.jit import kernel

LEVELS = np.array(
    [
        [0.010867, 0.057915, 0.099526, 0.144849, 0.195573, 0.260504, 0.358031, 0.530128],  # |
        [0.012266, 0.069934, 0.125879, 0.182307, 0.243396, 0.314563, 0.411728, 0.564319],  # –
        [0.004193, 0.025852, 0.046860, 0.068519, 0.093286, 0.123490, 0.161505, 0.228960],  # 45°
        [0.004174, 0.025924, 0.046232, 0.067163, 0.089655, 0.115391, 0.151904, 0.217745],  # 135°
        [0.006778, 0.051667, 0.108650, 0.166257, 0.224226, 0.285691, 0.356375, 0.450972],  # other
    ]
)
_HALF_WAY = (LEVELS[:, :-1] + LEVELS[:, 1:]) / 2
_TYPES = np.arange(len(LEVELS))
_NO_EDGE = len(LEVELS)
_THRESHOLD = 11
_BLOCKS = 1100
_LEAST_SIDE = 70


def _group_weights() -> NDArray[np.float64]:
    """30×16: each cell's weight in the whole image, the cells, columns, rows and 2×2 squares."""
    cells = np.arange(16).reshape(4, 4)
    squares = [cells[y : y + 2, x : x + 2] for y, x in [(0, 0), (0, 2), (2, 0), (2, 2), (1, 1)]]
    groups = [cells, *cells.reshape(16, 1), *cells.T, *cells, *squares]
    weights = np.array([np.bincount(group.ravel(), minlength=16) / group.size for group in groups])
    weights[0] *= 5
    return weights


_GROUP_WEIGHTS = _group_weights()


def ehd(rgb: NDArray[np.uint8]) -> NDArray[np.float64]:
    """150 quantised global, local and semi-global bins, whose L1 is the standard's distance."""
    codes = (ehd80(rgb).reshape(16, -1, 1) > _HALF_WAY).sum(axis=2)
    return np.einsum("gc,ct->gt", _GROUP_WEIGHTS, LEVELS[_TYPES, codes]).ravel()


def ehd80(rgb: NDArray[np.uint8]) -> NDArray[np.float64]:
    """For each of 4×4 cells, the share of its blocks that hold each of five types of edge."""
    rgb = checked_rgb(rgb)
    if min(rgb.shape[:2]) < _LEAST_SIDE:
        rgb = _enlarged(rgb)
    height, width = rgb.shape[:2]
    half = max(1, isqrt(width * height // _BLOCKS) // 2)
    counts = np.zeros((16, _NO_EDGE + 1))
    _count_edges(rgb.reshape(height, -1), half, np.zeros((2, width), np.uint32), counts)
    return (counts[:, :_NO_EDGE] / np.maximum(counts.sum(axis=1, keepdims=True), 1)).ravel()


def _enlarged(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The grey image, enlarged bilinearly from its top left corner, as RGB again."""
    grey = rgb.sum(axis=2, dtype=np.int32) // 3
    shortest = min(grey.shape)
    for axis in (1, 0):  # in 70ths of a pixel and of a level, so that rounding is exact
        side = int(grey.shape[axis] * _LEAST_SIDE / shortest + 0.5)
        whole, part = np.divmod(np.arange(side, dtype=np.int32) * shortest, _LEAST_SIDE)
        before, after = grey.take(whole, axis), grey.take(whole + 1, axis, mode="clip")
        grey = _LEAST_SIDE * before + np.expand_dims(part, 1 - axis) * (after - before)
    rounded = (grey + _LEAST_SIDE**2 // 2) // _LEAST_SIDE**2
    return checked_rgb(rounded.astype(np.uint8)[..., None].repeat(3, axis=2))


@kernel
def _count_edges(
    rows: NDArray[np.uint8], half: int, columns: NDArray[np.uint32], counts: NDArray[np.float64]
) -> None:
    """Count the blocks of each cell by type. `columns` sums the two halves of a row of blocks."""
    height, width, side = len(rows), columns.shape[1], 2 * half
    for block_row in range(height // side):
        top = block_row * side
        for y in range(side):
            row, sums = rows[top + y], columns[y // half]
            for x in range(width):
                total = np.uint16(row[3 * x] + row[3 * x + 1] + row[3 * x + 2])
                sums[x] += total // np.uint16(3)
        for block in range(width // side):
            left = block * side
            a = b = c = d = 0
            for i in range(half):
                first, second = np.uint64(left + i), np.uint64(left + half + i)
                a += columns[0, first]
                b += columns[0, second]
                c += columns[1, first]
                d += columns[1, second]
            cell = 4 * (4 * top // height) + 4 * left // width
            counts[cell, _edge_type(a, b, c, d, _THRESHOLD * half * half)] += 1
        for x in range(width):
            columns[0, x] = columns[1, x] = 0


@kernel
def _edge_type(a: int, b: int, c: int, d: int, threshold: int) -> int:
    """From the sums of a block's quarters. Squared strengths are integers, so ties are exact."""
    strengths = (
        (a + c - b - d) ** 2,
        (a + b - c - d) ** 2,
        2 * (a - d) ** 2,
        2 * (b - c) ** 2,
        4 * (a - b - c + d) ** 2,
    )
    winner, strongest = _NO_EDGE, threshold**2 - 1
    for edge_type in range(_NO_EDGE):
        if strengths[edge_type] > strongest:
            winner, strongest = edge_type, strengths[edge_type]
    return winner
