"""The invariant relational histogram: how much of a circle is darker, alike or brighter."""

import numpy as np
from numpy.typing import NDArray

from hscbench.features._binning import joint_histogram, step
from hscbench.features._planes import colour_planes
from hscbench.features._spline import (
    ANGLES,
    FAST_MATH,
    Taps,
    circle_taps,
    coefficients,
    filter_down,
    row_buffers,
    sample,
    tap,
)
from hscbench.support.jit import kernel

_TAPS = circle_taps((0, 4))
_RAMP = np.float32(6 / 50)  # a difference of 50/3 grey levels is wholly darker or brighter


def relational(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """512 bins of the fuzzy shares of darker, alike and brighter samples at a radius of 4."""
    value = colour_planes(rgb).max(axis=0)
    spline = coefficients(value)
    lines, sums = row_buffers(value.shape[1], _TAPS, sums=3)
    steps = np.empty((3, *value.shape), np.uint8)
    _mean_relations(value, spline, _TAPS, lines, sums, steps)
    return joint_histogram(steps)


@kernel(fastmath=FAST_MATH)
def _mean_relations(
    value: NDArray[np.uint8],
    spline: NDArray[np.float32],
    taps: Taps,
    lines: NDArray[np.float32],
    sums: NDArray[np.float32],
    steps: NDArray[np.uint8],
) -> None:
    centre, darker, brighter = sums[0], sums[1], sums[2]
    zero, half, one, two = np.float32(0), np.float32(0.5), np.float32(1), np.float32(2)
    full = np.float32(ANGLES)
    for x in range(len(centre)):
        centre[x] = 0
    for y in range(value.shape[0]):
        filter_down(spline, y, taps, lines)
        for x in range(value.shape[1]):
            centre[x] = value[y, x]  # the spline passes through the pixels
        for x in range(len(centre)):
            darker[x] = brighter[x] = 0
        for angle in range(ANGLES):
            neighbour = tap(taps, angle)
            for x in range(len(centre)):
                # The outer memberships are one S-curve of |δ|, and only one is ever above 0.
                difference = centre[x] - sample(lines, neighbour, x)
                size = min(_RAMP * abs(difference), two)
                bend = max(size - one, zero)
                membership = half * size * size - bend * bend
                darker[x] += membership if difference > zero else zero
                brighter[x] += zero if difference > zero else membership
        for x in range(value.shape[1]):
            steps[0, y, x] = step(darker[x], full)
            steps[1, y, x] = step(full - darker[x] - brighter[x], full)
            steps[2, y, x] = step(brighter[x], full)
