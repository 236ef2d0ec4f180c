"""Sampling a plane's cubic B-spline on circles round every pixel, a row at a time.

An offset is the same for all pixels, so sampling at it is a 4-tap filter down the columns of the
spline's coefficients and another along the result. Offsets at the same height share the first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hscbench.features._aligned import LANES, aligned_rows
from hscbench.support.jit import kernel

ANGLES = 36
MARGIN = 10  # coefficients kept round the image: enough for a radius of 8
FAST_MATH = {"contract", "nnan", "nsz"}  # fused multiply-add and quick maxima; no reordering

# The spline's prefilter is a recursion with this pole. To within the pole's 16th power, 1e-9, it
# equals a chain of 3-tap filters at these strides, which unlike a recursion runs in vectors.
_POLE = 3**0.5 - 2
_STRIDES = (1, 2, 4, 8)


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
    """The interpolating spline's coefficients, mirrored for MARGIN above and to the left.

    Below and to the right they reach at least as far, and then come values of no meaning.
    """
    border = MARGIN + sum(_STRIDES)
    spare = -(plane.shape[1] + 2 * border) % LANES
    padded = np.pad(plane, ((border, border), (border, border + spare)), mode="reflect")
    source, target = aligned_rows(2, padded.size)
    source[:] = padded.ravel()
    length = padded.size
    for pixel in (padded.shape[1], 1):  # down the columns, then along the rows
        for stride in _STRIDES:
            length -= 2 * stride * pixel
            side = _POLE**stride / (1 + _POLE**stride) ** 2
            _three_taps(source, stride * pixel, np.float32(side), target[:length])
            source, target = target, source
    return source.reshape(padded.shape)


def row_buffers(width: int, taps: Taps, sums: int) -> tuple[NDArray, NDArray]:
    """Room for what `filter_down` writes, and for some rows of sums over the angles."""
    totals = aligned_rows(sums, width)
    return aligned_rows(len(taps.top), totals.shape[1] + 2 * MARGIN), totals


@kernel(fastmath=FAST_MATH)
def _three_taps(
    source: NDArray[np.float32], stride: int, side: np.float32, target: NDArray[np.float32]
) -> None:
    middle, last = source[stride:], source[2 * stride :]
    for i in range(len(target)):
        target[i] = middle[i] + side * ((source[i] - middle[i]) + (last[i] - middle[i]))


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
