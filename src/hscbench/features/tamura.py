"""The Tamura texture histogram: directionality, coarseness and contrast at each pixel.

Each map is summed over R, G and B, which rescaling makes the same as their mean. No kernel may use
fast maths: "zero" and "equal" must be exact, or flat areas would be binned by rounding noise.
"""

import numpy as np
from numpy.typing import NDArray

from hscbench.features._aligned import aligned_rows
from hscbench.features._binning import joint_histogram, step
from hscbench.features._planes import colour_planes
from hscbench.support.jit import kernel

_SCALES = 5
_WIDEST = 2 ** (_SCALES - 1)  # half the side of the largest coarseness window
_RADIUS = 5  # of the contrast window
# An odd polynomial within 2e-5 of arctan on [-1, 1], highest power first.
_ARCTAN = np.array([0.0208351, -0.0851330, 0.1801410, -0.3302995, 0.9998660], np.float32)


def tamura(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """512 bins of directionality, coarseness and contrast, each scaled to its range here."""
    planes = colour_planes(rgb)
    maps = np.zeros(planes.shape, np.float32)
    _add_directionality(planes, maps[0])
    _add_coarseness(planes, maps[1])
    _add_contrast(planes, maps[2])
    steps = np.empty_like(planes)
    for values, map_steps in zip(maps.reshape(3, -1), steps.reshape(3, -1), strict=True):
        low, high = values.min(), values.max()
        _rescale(values, low, high - low or np.float32(1), map_steps)
    return joint_histogram(steps)


@kernel
def _rescale(
    values: NDArray[np.float32], low: np.float32, span: np.float32, steps: NDArray[np.uint8]
) -> None:
    for i in range(len(values)):
        steps[i] = step(values[i] - low, span)


def _window_lengths(side: int, before: int | NDArray, after: int | NDArray) -> NDArray[np.float32]:
    """How much of i − before … i + after lies in 0 … side − 1, for each i."""
    i = np.arange(side)
    return (np.minimum(i, before) + 1 + np.minimum(side - 1 - i, after)).astype(np.float32)


def _bordered(planes: NDArray[np.uint8], border: int) -> NDArray[np.uint8]:
    return np.pad(planes, ((0, 0), (border, border), (border, border)))


def _add_directionality(planes: NDArray[np.uint8], total: NDArray[np.float32]) -> None:
    for padded in _bordered(planes, 1):
        _sobel_angles(padded, total)


@kernel
def _sobel_angles(padded: NDArray[np.uint8], total: NDArray[np.float32]) -> None:
    right_angle, zero = np.float32(np.pi / 2), np.float32(0)
    for y in range(total.shape[0]):
        above, row, below = padded[y], padded[y + 1], padded[y + 2]
        for x in range(total.shape[1]):
            rising = np.int32(above[x + 2]) - np.int32(below[x])
            falling = np.int32(below[x + 2]) - np.int32(above[x])
            across = np.int32(row[x + 2]) - np.int32(row[x])
            up = np.int32(above[x + 1]) - np.int32(below[x + 1])
            gx = np.float32(np.int32(rising + falling + 2 * across))
            gy = np.float32(np.int32(rising - falling + 2 * up))
            slope = min(abs(gx), abs(gy)) / max(abs(gx), abs(gy))
            series = zero
            for i in range(len(_ARCTAN)):
                series = series * (slope * slope) + _ARCTAN[i]
            angle = right_angle - slope * series if abs(gy) > abs(gx) else slope * series
            angle = -angle if gx * gy < zero else angle
            total[y, x] += angle + right_angle + np.float32(0.001) if gx != zero else zero


def _add_coarseness(planes: NDArray[np.uint8], total: NDArray[np.float32]) -> None:
    height, width = total.shape
    halves = 2 ** np.arange(_SCALES)[:, None]
    areas = np.zeros((height + 2 * _WIDEST + 1, width + 2 * _WIDEST + 1), np.uint32)
    # NaN beside the image loses every comparison, as a term that reaches outside must.
    means = aligned_rows(4 * _WIDEST + _SCALES, width + 2 * _WIDEST)
    means[:, :_WIDEST] = means[:, _WIDEST + width :] = np.nan
    heights, widths = (_window_lengths(side, halves, halves - 1) for side in total.shape)
    best = aligned_rows(2, width)
    for padded in _bordered(planes, _WIDEST):
        _summed_areas(padded, areas)
        _best_scales(areas, heights, widths, means, best, total)


@kernel
def _summed_areas(padded: NDArray[np.uint8], areas: NDArray[np.uint32]) -> None:
    """The sums may wrap round: a window's sum, their difference, is still right."""
    for y in range(padded.shape[0]):
        row_sum = np.uint32(0)
        for x in range(padded.shape[1]):
            row_sum += padded[y, x]
            areas[y + 1, x + 1] = areas[y, x + 1] + row_sum


@kernel
def _best_scales(
    areas: NDArray[np.uint32],
    heights: NDArray[np.float32],
    widths: NDArray[np.float32],
    means: NDArray[np.float32],
    best: NDArray[np.float32],
    total: NDArray[np.float32],
) -> None:
    """Each scale's window means are computed n rows ahead, into its own ring of `means`."""
    height, width = total.shape
    largest, scale = best[0], best[1]
    for y in range(-_WIDEST, height):
        for x in range(width):
            largest[x] = scale[x] = 0
        for k in range(_SCALES):
            n = 1 << k
            ring = means[2 * n + k - 2 : 4 * n + k - 1]  # this scale's rows y − n … y + n
            if 0 <= y + n < height:
                top, bottom, ahead = y + _WIDEST, y + _WIDEST + 2 * n, (y + n) % len(ring)
                window_height = heights[k, y + n]
                for x in range(width):
                    left, right = np.uint64(x + _WIDEST - n), np.uint64(x + _WIDEST + n)
                    window = areas[bottom, right] - areas[bottom, left]
                    window -= areas[top, right] - areas[top, left]
                    area = window_height * widths[k, x]
                    ring[ahead, x + _WIDEST] = np.float32(np.int32(window)) / area
            if y < 0:
                continue
            reach = n if n <= y < height - n else 0
            above, row, below = (y - reach) % len(ring), y % len(ring), (y + reach) % len(ring)
            for x in range(width):
                left, right = np.uint64(x + _WIDEST - n), np.uint64(x + _WIDEST + n)
                across = abs(ring[row, right] - ring[row, left])
                down = abs(ring[below, x + _WIDEST] - ring[above, x + _WIDEST])
                change = across if across > down else down
                so_far, its_scale = largest[x], scale[x]
                scale[x] = np.float32(k + 1) if change > so_far else its_scale
                largest[x] = max(change, so_far)
        if y >= 0:
            for x in range(width):
                total[y, x] += scale[x]


def _add_contrast(planes: NDArray[np.uint8], total: NDArray[np.float32]) -> None:
    heights, widths = (_window_lengths(side, _RADIUS, _RADIUS) for side in total.shape)
    columns = total.shape[1] + 2 * _RADIUS
    for padded in _bordered(planes, _RADIUS):
        powers, sums = np.zeros((2, 3, columns), np.int32)
        _window_contrasts(padded, heights, widths, powers, np.zeros(columns), sums, total)


@kernel
def _window_contrasts(
    padded: NDArray[np.uint8],
    heights: NDArray[np.float32],
    widths: NDArray[np.float32],
    powers: NDArray[np.int32],
    fourths: NDArray[np.float64],
    sums: NDArray[np.int32],
    total: NDArray[np.float32],
) -> None:
    """`powers` and `fourths` hold each column's exact sums of p … p⁴ over the window's rows."""
    side = 2 * _RADIUS + 1
    for entering in range(len(padded)):
        leaving = max(entering - side, 0)  # row 0 is all zeros
        for x in range(len(fourths)):
            new, old = np.int32(padded[entering, x]), np.int32(padded[leaving, x])
            powers[0, x] += new - old
            powers[1, x] += new * new - old * old
            powers[2, x] += new * new * new - old * old * old
            fourths[x] += np.float64(new * new - old * old) * np.float64(new * new + old * old)
        y = entering - side + 1
        if y < 0:
            continue
        for power in range(3):  # apart from the doubles below, so that vectors hold twice as many
            for x in range(total.shape[1]):
                window = 0
                for i in range(side):
                    window += powers[power, x + i]
                sums[power, x] = window
        for x in range(total.shape[1]):
            s1, s2, s3 = np.float64(sums[0, x]), np.float64(sums[1, x]), np.float64(sums[2, x])
            s4, n = 0.0, np.float64(heights[y] * widths[x])
            for i in range(side):
                s4 += fourths[x + i]
            second = np.float32(n * s2 - s1 * s1)  # n²σ²
            fourth = np.float32(n * (n * (n * s4 - 4 * s1 * s3) + 6 * s1 * s1 * s2) - 3 * s1**4)
            contrast = second / (np.float32(n) * np.sqrt(np.sqrt(fourth)))  # `fourth` is n⁴μ₄
            total[y, x] += contrast if second > 0 else np.float32(0)
