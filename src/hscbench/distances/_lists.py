"""Lists of the nearest rows found so far, which both searches for neighbours fill."""

import numpy as np

from hscbench.support.jit import kernel

NOBODY = np.iinfo(np.intp).max


def empty_lists(n: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices and the distances of n lists that any row would enter."""
    return np.full((n, count), NOBODY), np.full((n, count), np.inf)


@kernel(_nrt=False, inline="always")
def insert(indices: np.ndarray, distances: np.ndarray, j: int, distance: float) -> float:
    """Put j in its place in one sorted list, if it has one; return the list's last distance."""
    last = place = len(indices) - 1
    if distance < distances[last] or (distance == distances[last] and j < indices[last]):
        while place > 0 and (
            distance < distances[place - 1]
            or (distance == distances[place - 1] and j < indices[place - 1])
        ):
            indices[place], distances[place] = indices[place - 1], distances[place - 1]
            place -= 1
        indices[place], distances[place] = j, distance
    return distances[last]
