"""Lays the two images of each pair on each other, and measures how far their detail differs."""

import numpy as np

from hscbench.evaluation.duplicates.candidates import Pairs
from hscbench.evaluation.duplicates.miniatures import view
from hscbench.support.jit import kernel
from hscbench.support.strips import map_strips

UNLIKE = 1.0  # the gap of two images that have nothing in common
# Sides of views. For each plain integer that it is called with, Numba would compile a kernel anew.
_COARSE, _FINE, _COMPARED = np.array([12, 24, 32])
_BRIGHTNESS, _DETAIL = np.array([0, 1])
# Rounds of alignment: the views' side, whether it goes by their detail, and the steps. Brightness
# leads the way from further off, but only detail can place a page of text.
_ROUNDS = ((_COARSE, _BRIGHTNESS, 1), (_COARSE, _DETAIL, 3), (_FINE, _DETAIL, 2))
_HOPELESS = 0.6  # a gap between coarse views
_LEAST_SHARED = 0.8  # of each image's width and height
_DAMPING = 0.7  # slopes from differences are too gentle, so a whole step would overshoot
_LARGEST_STEP = 0.05
_FAINT = 0.01  # a squared length; what rounding leaves of a flat image is no pattern


def gaps_of(miniatures: np.ndarray, pairs: Pairs) -> np.ndarray:
    """For each pair, one less the cosine of their detail, where they overlap."""

    def compare(rows: np.ndarray) -> np.ndarray:
        images = miniatures[pairs.images[rows]]
        windows, transposed = pairs.windows[rows], pairs.transposed[rows]
        images[transposed, 1] = images[transposed, 1].mT
        windows[transposed, 1] = windows[transposed, 1, ::-1]
        _fill_gaps(images, windows.astype(float), gaps := np.empty(len(rows)))
        return gaps

    return map_strips(compare, np.arange(len(pairs.images)), 128)


@kernel
def _fill_gaps(images: np.ndarray, windows: np.ndarray, gaps: np.ndarray) -> None:
    for n in range(len(gaps)):
        gaps[n] = _gap_once_aligned(images[n], windows[n])


@kernel(inline="always")
def _gap_once_aligned(images: np.ndarray, windows: np.ndarray) -> float:
    for side, by_detail, steps in _ROUNDS:
        if _widen_to_overlap(windows) < _LEAST_SHARED - 2 * _LARGEST_STEP:
            return UNLIKE
        if side == _FINE and _gap(images, windows, _COARSE) > _HOPELESS:
            return UNLIKE
        _align(images, windows, side, by_detail, steps)
    if _widen_to_overlap(windows) <= _LEAST_SHARED:
        return UNLIKE
    return _gap(images, windows, _COMPARED)


@kernel
def _widen_to_overlap(windows: np.ndarray) -> float:
    """Make two windows that show the same into the largest two that do so inside their images.
    Returns the shortest of their sides."""
    shortest = 1.0
    for axis in range(2):
        span, other = windows[0, axis], windows[1, axis]
        scale = (span[1] - span[0]) / (other[1] - other[0])
        offset = span[0] - scale * other[0]
        for edge in range(2):
            span[edge] = min(max(offset + scale * edge, 0.0), 1.0)
            other[edge] = (span[edge] - offset) / scale
        shortest = min(shortest, abs(span[1] - span[0]), abs(other[1] - other[0]))
    return shortest


@kernel(fastmath=True)
def _dot(one: np.ndarray, other: np.ndarray) -> float:
    total = np.float32(0)
    for y in range(one.shape[0]):
        for x in range(one.shape[1]):
            total += one[y, x] * other[y, x]
    return float(total)


@kernel(fastmath=True)
def _pattern(image: np.ndarray, window: np.ndarray, side: int, detail: int) -> np.ndarray:
    """A view with a length of 1: its brightness less the mean, or else its detail. That is its
    mixed differences, to which a horizon, a margin or the lines of a page add nothing."""
    seen = view(image, window, side + detail)
    pattern = np.empty((side, side), np.float32)
    mean = np.float32(0 if detail else seen.sum() / side**2)
    for y in range(side):
        for x in range(side):
            if detail:
                pattern[y, x] = seen[y, x] - seen[y, x + 1] - seen[y + 1, x] + seen[y + 1, x + 1]
            else:
                pattern[y, x] = seen[y, x] - mean
    scale = np.float32(1 / np.sqrt(_dot(pattern, pattern) + _FAINT))
    for y in range(side):
        for x in range(side):
            pattern[y, x] *= scale
    return pattern


@kernel(inline="always")
def _gap(images: np.ndarray, windows: np.ndarray, side: int) -> float:
    one = _pattern(images[0], windows[0], side, _DETAIL)
    return 1 - _dot(one, _pattern(images[1], windows[1], side, _DETAIL))


@kernel(fastmath=True)
def _slopes(pattern: np.ndarray) -> np.ndarray:
    """How a pattern changes as its window's top, bottom, left and right edge move."""
    side = len(pattern)
    slopes = np.zeros((4, side, side), np.float32)
    for y in range(1, side - 1):
        for x in range(1, side - 1):
            down = (pattern[y + 1, x] - pattern[y - 1, x]) / 2
            across = (pattern[y, x + 1] - pattern[y, x - 1]) / 2
            slopes[0, y, x], slopes[1, y, x] = down * (side - y - 0.5), down * (y + 0.5)
            slopes[2, y, x], slopes[3, y, x] = across * (side - x - 0.5), across * (x + 0.5)
    return slopes


@kernel(inline="always")
def _align(images: np.ndarray, windows: np.ndarray, side: int, detail: int, steps: int) -> None:
    """Move the first window until it shows what the second does, by Lucas and Kanade's method."""
    target = _pattern(images[1], windows[1], side, detail)
    slopes, products = _slopes(target), np.empty((4, 4))
    for i in range(4):
        for j in range(i + 1):
            products[i, j] = products[j, i] = _dot(slopes[i], slopes[j])
    pulls = np.empty(4)
    for _ in range(steps):
        seen = _pattern(images[0], windows[0], side, detail)
        for edge in range(4):
            pulls[edge] = _dot(slopes[edge], target) - _dot(slopes[edge], seen)
        moves = _solved(products, pulls)
        for axis in range(2):
            span = windows[0, axis]
            length = span[1] - span[0]
            for edge in range(2):
                move = _DAMPING * moves[2 * axis + edge]
                span[edge] += length * min(max(move, -_LARGEST_STEP), _LARGEST_STEP)


@kernel
def _solved(products: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    """By Gauss and Seidel's sweeps, which leave an edge in place if nothing pulls at it."""
    moves = np.zeros(4)
    for _ in range(8):
        for i in range(4):
            rest = pulls[i]
            for j in range(4):
                rest -= products[i, j] * moves[j]
            moves[i] += rest / (products[i, i] + 0.01)
    return moves
