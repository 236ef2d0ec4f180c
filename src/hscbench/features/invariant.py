"""The invariant feature histogram: a monomial of two samples, averaged over rotations."""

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

_TAPS = circle_taps((4, 0), (0, 8))


def invariant(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """512 bins of the mean of √(P(4,0)·P(0,8)) over 36 rotations, in R, G and B."""
    planes = colour_planes(rgb)
    steps = np.empty_like(planes)
    lines, (total,) = row_buffers(planes.shape[2], _TAPS, sums=1)
    for plane, plane_steps in zip(planes, steps, strict=True):
        _mean_monomial(coefficients(plane), _TAPS, lines, total, plane_steps)
    return joint_histogram(steps)


@kernel(fastmath=FAST_MATH)
def _mean_monomial(
    spline: NDArray[np.float32],
    taps: Taps,
    lines: NDArray[np.float32],
    total: NDArray[np.float32],
    steps: NDArray[np.uint8],
) -> None:
    for y in range(steps.shape[0]):
        filter_down(spline, y, taps, lines)
        for x in range(len(total)):
            total[x] = 0
        for angle in range(ANGLES):
            near, far = tap(taps, angle), tap(taps, ANGLES + angle)
            for x in range(len(total)):
                total[x] += np.sqrt(sample(lines, near, x) * sample(lines, far, x))
        for x in range(steps.shape[1]):
            steps[y, x] = step(total[x], np.float32(255 * ANGLES))
