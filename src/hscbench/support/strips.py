"""Work on a large array a strip of rows at a time, so that its temporary arrays stay small."""

from collections.abc import Callable

import numpy as np

from hscbench.support.parallel import thread_map


def map_strips(
    work: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, height: int = 512
) -> np.ndarray:
    """The results of `work` in one array. The strips are the same on any number of threads."""
    first = work(rows[:height])
    results = np.empty((len(rows), *first.shape[1:]), first.dtype)
    results[:height] = first

    def strip(top: int) -> None:
        results[top : top + height] = work(rows[top : top + height])

    thread_map(strip, range(height, len(rows), height))
    return results
