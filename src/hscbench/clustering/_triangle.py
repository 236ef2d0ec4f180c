"""A symmetric matrix kept as its upper triangle, row after row, as SciPy's `pdist` gives it."""

import math
from itertools import pairwise

import numpy as np

from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_map

STRIP_ENTRIES = 2_000_000  # enough work to be worth handing to a thread


def row_offsets(n: int) -> np.ndarray:
    """The entry for i < j is at `row_offsets(n)[i] + j`."""
    i = np.arange(n)
    return i * (2 * n - i - 3) // 2 - 1


def strips(n: int) -> list[tuple[int, int]]:
    """Runs of rows with about as many entries each. They do not depend on the thread count."""
    count = 2 * (n * n // (4 * STRIP_ENTRIES)) or 1
    return list(pairwise(n - round(n * math.sqrt(1 - part / count)) for part in range(count + 1)))


def read_only(matrix: np.ndarray) -> np.ndarray:
    """A view that no kernel can write to, so that one compiled signature serves any matrix."""
    view = matrix.view()
    view.flags.writeable = False
    return view


def upper_triangle(square: np.ndarray, members: np.ndarray) -> np.ndarray:
    """A copy of the triangle of `square` among some of its rows and columns."""
    n = len(members)
    triangle, offsets = np.empty(n * (n - 1) // 2), row_offsets(n)
    square = read_only(square)
    thread_map(lambda rows: _gather(square, members, triangle, offsets, *rows), strips(n))
    return triangle


@kernel(_nrt=False)
def _gather(
    square: np.ndarray,
    members: np.ndarray,
    triangle: np.ndarray,
    offsets: np.ndarray,
    start: int,
    stop: int,
) -> None:
    for i in range(start, stop):
        source, later, row = square[members[i]], members[i + 1 :], triangle[offsets[i] + i + 1 :]
        for j in range(len(later)):
            row[j] = source[later[j]]
