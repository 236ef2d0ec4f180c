"""A flat map of a neighbour graph: neighbours attract, and random pairs repel, as in UMAP."""

import numpy as np

from hscbench.distances.neighbours import nearest_neighbours
from hscbench.evaluation.geometry import sample_rows
from hscbench.support.jit import kernel
from hscbench.support.linear_algebra import principal_components, unit_rows
from hscbench.support.parallel import one_blas_thread

NEIGHBOURS = 10
_EPOCHS, _REPULSIONS, _LARGEST_STEP = 120, 3, 4.0
_AXES_FROM = 500  # rows


def neighbours_of(X: np.ndarray, metric: str) -> tuple[np.ndarray, np.ndarray]:
    return nearest_neighbours(X, min(NEIGHBOURS, len(X) - 1), metric, exact=False)


def _start(X: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """About the first two principal components, so that distant groups begin, and stay, apart."""
    some = X[random.permutation(len(X))[:_AXES_FROM]].astype(float)
    some -= some.mean(axis=0)
    with one_blas_thread():  # the rows' own products are the smaller matrix, if they are wide
        axes = some.T @ principal_components(some @ some.T)[1][:, :2]
        points = X @ unit_rows(axes.T).T.astype(X.dtype)
    points = (points - points.mean(axis=0)) / (points.std(axis=0).max() or 1)
    return 4 * points + random.normal(scale=0.01, size=(len(X), 2))


def graph_layout(X: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """A point for each row, inside the unit square. `neighbours` are each row's, nearest first."""
    random = np.random.default_rng(0)
    points = _start(X, random)
    for epoch in range(_EPOCHS):
        _move(points, neighbours, epoch, random.permutation(len(X)), 1 - epoch / _EPOCHS)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / np.ptp(points, axis=0).max() + 0.5


def sample_map(X: np.ndarray, metric: str, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are mapped, and their points."""
    rows = sample_rows(len(X), most)
    return rows, graph_layout(X[rows], neighbours_of(X[rows], metric)[0])


@kernel(inline="always")
def _step(force: float, rate: float) -> float:
    return rate * min(max(force, -_LARGEST_STEP), _LARGEST_STEP)


@kernel
def _move(
    points: np.ndarray, neighbours: np.ndarray, epoch: int, strangers: np.ndarray, rate: float
) -> None:
    drawn = 0
    for i in range(len(points)):
        for rank in range(neighbours.shape[1]):
            if (epoch + i) % (1 + rank // 3):  # further neighbours pull less often
                continue
            j = neighbours[i, rank]
            x, y = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
            pull = 2 / (1 + x * x + y * y)
            for axis, gap in enumerate((x, y)):
                points[i, axis] -= _step(pull * gap, rate) / 2
                points[j, axis] += _step(pull * gap, rate) / 2
            for _ in range(_REPULSIONS):
                drawn = drawn + 1 if drawn + 1 < len(points) else 0
                j = strangers[drawn]
                x, y = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
                push = 2 / ((0.001 + x * x + y * y) * (1 + x * x + y * y))
                points[i, 0] += _step(push * x, rate)
                points[i, 1] += _step(push * y, rate)
