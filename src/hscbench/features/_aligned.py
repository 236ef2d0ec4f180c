"""Scratch rows that suit vector instructions."""

import numpy as np
from numpy.typing import NDArray

LANES = 16  # float32 values to a cache line, and to the widest vector


def aligned_rows(rows: int, least_length: int) -> NDArray[np.float32]:
    """Empty rows of whole vectors, each starting on a cache line."""
    length = least_length + -least_length % LANES
    memory = np.empty(rows * length + LANES, np.float32)
    start = -(memory.ctypes.data // memory.itemsize) % LANES
    return memory[start : start + rows * length].reshape(rows, length)
