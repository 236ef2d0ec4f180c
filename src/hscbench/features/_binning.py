"""The 8×8×8 histogram of a triple of values at each pixel."""

import numpy as np
from numpy.typing import NDArray

from hscbench.support.jit import kernel

STEPS = 8


@kernel(inline="always")
def step(value: np.float32, full: np.float32) -> np.uint8:
    """⌊8·value/full⌋, clipped to 0…7. It divides, so that a value on an edge stays on it."""
    eighths = np.float32(STEPS) * value / full
    return np.uint8(np.int32(min(max(eighths, np.float32(0)), np.float32(STEPS - 1))))


def joint_histogram(steps: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The share of pixels in each bin k₀ + 8k₁ + 64k₂, from a 3×H×W array of steps."""
    counts = np.zeros((2, STEPS**3), np.int64)
    _count(steps.reshape(3, -1), counts)
    return (counts.sum(axis=0) / steps[0].size).astype(np.float32)


@kernel
def _count(steps: NDArray[np.uint8], counts: NDArray[np.int64]) -> None:
    # Neighbours mostly share a bin. With two tallies, one need not wait for the other.
    for i in range(steps.shape[1]):
        counts[i & 1, steps[0, i] + STEPS * steps[1, i] + STEPS**2 * steps[2, i]] += 1
