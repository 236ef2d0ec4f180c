"""Sampling a plane's cubic B-spline on circles round every pixel, a row at a time.

An offset is the same for all pixels, so sampling at it is a 4-tap filter down the columns of the
spline's coefficients and another along the result. Offsets at the same height share the first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hscbench.jit import kernel

ANGLES = 36
MARGIN = 10  # coefficients kept round the image: enough for a radius of 8
FAST_MATH = {"contract", "nnan", "nsz"}  # fused multiply-add and quick maxima; no reordering

_LANES = 16  # rows are padded to whole vectors
# The spline's prefilter decays by √3 − 2 a pixel, to float32's precision in twelve. Cut there,
# it runs in vectors along both axes, which the usual recursion does not.
_REACH = 12
_DECAY = (np.sqrt(3) - 2) ** np.arange(_REACH + 1)
_PREFILTER = (_DECAY / (2 * _DECAY.sum() - 1)).astype(np.float32)


class Taps(NamedTuple):
    """The filters for a list of offsets."""

    top: NDArray[np.int64]  # for each distinct height, the first of its four rows
    down: NDArray[np.float32]  # and their weights
    line: NDArray[np.int64]  # for each offset, which height it has,
    left: NDArray[np.int64]  # the first of its four columns,
    across: NDArray[np.float32]  # and their weights


def circle_taps(*points: tuple[float, float]) -> Taps:
    """Taps for each point (x, y) in turn, rotated through the 36 angles."""
    angles = 2 * np.pi * np.arange(ANGLES) / ANGLES
    turned = np.outer([complex(*point) for point in points], np.exp(-1j * angles)).ravel().round(12)
    if np.abs(turned).max() > MARGIN - 2 + 1e-9:
        raise ValueError(f"A radius must be at most {MARGIN - 2}.")
    heights, line = np.unique(turned.imag, return_inverse=True)
    return Taps(*_filter(heights), line, *_filter(turned.real))


def _filter(offsets: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    whole, t = np.divmod(offsets, 1)
    s = 1 - t
    weights = np.stack([s**3, 4 - 3 * t**2 * (1 + s), 4 - 3 * s**2 * (1 + t), t**3], axis=1) / 6
    return whole.astype(np.int64) + MARGIN - 1, weights.astype(np.float32)


def coefficients(plane: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The coefficients of the interpolating spline, mirrored for at least MARGIN on each side."""
    border = MARGIN + _REACH
    spare = -plane.shape[1] % _LANES + -2 * MARGIN % _LANES
    padded = np.pad(plane, ((border, border), (border, border + spare)), mode="reflect")
    result = np.empty(np.subtract(padded.shape, 2 * _REACH), np.float32)
    _prefilter(padded.astype(np.float32), np.empty(padded.shape[1], np.float32), result)
    return result


def row_buffers(spline: NDArray[np.float32], taps: Taps, sums: int) -> tuple[NDArray, NDArray]:
    """Room for what `filter_down` writes, and for some rows of sums over the angles."""
    lines = np.empty((len(taps.top), spline.shape[1]), np.float32)
    return lines, np.empty((sums, (spline.shape[1] - 2 * MARGIN) // _LANES * _LANES), np.float32)


@kernel(fastmath=FAST_MATH)
def _prefilter(
    padded: NDArray[np.float32], line: NDArray[np.float32], result: NDArray[np.float32]
) -> None:
    for y in range(result.shape[0]):
        for x in range(len(line)):
            total = _PREFILTER[0] * padded[y + _REACH, x]
            for k in range(1, _REACH + 1):
                total += _PREFILTER[k] * (padded[y + _REACH - k, x] + padded[y + _REACH + k, x])
            line[x] = total
        for x in range(result.shape[1]):
            total = _PREFILTER[0] * line[x + _REACH]
            for k in range(1, _REACH + 1):
                total += _PREFILTER[k] * (line[x + _REACH - k] + line[x + _REACH + k])
            result[y, x] = total


@kernel(fastmath=FAST_MATH)
def filter_down(
    spline: NDArray[np.float32], y: int, taps: Taps, lines: NDArray[np.float32]
) -> None:
    """Fill `lines` with the spline at each height of `taps` from row y."""
    for i in range(len(lines)):
        top = y + taps.top[i]
        a, b, c, d = taps.down[i, 0], taps.down[i, 1], taps.down[i, 2], taps.down[i, 3]
        for x in range(lines.shape[1]):
            lines[i, x] = (
                a * spline[top, x]
                + b * spline[top + 1, x]
                + c * spline[top + 2, x]
                + d * spline[top + 3, x]
            )


@kernel
def tap(taps: Taps, offset: int) -> tuple:
    """One offset's filter as scalars, which stay in registers through a loop over x."""
    weights = taps.across
    a, b, c, d = weights[offset, 0], weights[offset, 1], weights[offset, 2], weights[offset, 3]
    return taps.line[offset], taps.left[offset], a, b, c, d


@kernel(fastmath=FAST_MATH)
def sample(lines: NDArray[np.float32], offset_tap: tuple, x: int) -> np.float32:
    """The spline at an offset from column x, or 0 where it overshoots below 0."""
    line, left, a, b, c, d = offset_tap
    # Unsigned, or Numba's wrap-around of negative indices keeps the caller's loop scalar.
    value = (
        a * lines[line, np.uint64(left + x)]
        + b * lines[line, np.uint64(left + x + 1)]
        + c * lines[line, np.uint64(left + x + 2)]
        + d * lines[line, np.uint64(left + x + 3)]
    )
    return max(value, np.float32(0))
