"""Stage 1: the space in which neighbours are found."""

from typing import NamedTuple

import numpy as np

from hscbench.clustering.hsc_plus.design import Design
from hscbench.distances.metric import Metric
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.distances.registry import METRICS
from hscbench.support.linear_algebra import leading_components, principal_components, unit_rows
from hscbench.support.strips import map_strips

EQUAL_TOTALS = 1e-3


class Neighbours(NamedTuple):
    indices: np.ndarray
    distances: np.ndarray  # in proportion to a small step, under any metric


def find_neighbours(
    X: np.ndarray, count: int, metric: str = "euclidean", queries: np.ndarray | None = None
) -> Neighbours:
    count = min(count, len(X) - (queries is None))
    if count == 0:
        return Neighbours(np.empty((1, 0), np.intp), np.empty((1, 0)))
    indices, distances = nearest_neighbours(X, count, metric, queries, exact=False)
    return Neighbours(indices, np.sqrt(distances) if METRICS[metric].squared else distances)


def are_histograms(X: np.ndarray) -> bool:
    """Whether the rows are non-negative with equal totals, empty rows aside."""

    def equal_totals(rows: np.ndarray, least: float) -> bool:
        # A large offset would make any totals look equal.
        totals = rows.sum(axis=1, dtype=float) - least * rows.shape[1]
        empty = (totals == 0) & (least == 0)
        return bool((empty | (totals >= (1 - EQUAL_TOTALS) * totals.max())).all())

    # A few rows settle most cases, without a pass over them all.
    return equal_totals(X[:100], 0) and (least := float(X.min())) >= 0 and equal_totals(X, least)


def as_points(X: np.ndarray, chosen: np.ndarray, metric: Metric, rooted: bool) -> np.ndarray:
    """The chosen rows, in the form whose Euclidean distance is most like the metric."""

    def strip(indices: np.ndarray) -> np.ndarray:
        rows = np.sqrt(np.maximum(X[indices], 0)) if rooted or metric.histogram else X[indices]
        return unit_rows(rows) if metric.angular or metric.normalised else rows

    return map_strips(strip, chosen)


class Space:
    """Principal components, whitened by the differences between closest neighbours.

    So changes of pose or light count for less. Rows are then drawn to length 1, since in many
    dimensions those near the centre would be everyone's neighbours.
    """

    def __init__(self, points: np.ndarray, design: Design) -> None:
        sample = points[: design.sample]
        self.centre, self.far = np.median(sample[::8], axis=0), design.far
        sample = clipped(sample.astype(float) - self.centre, design.far)
        self.centre += sample.mean(axis=0)
        sample -= sample.mean(axis=0)
        unit = np.abs(sample).max() or 1
        rows = (sample / unit).astype(np.float32)
        if rows.shape[1] > 2 * design.dimensions:
            components = leading_components(rows, design.dimensions, "LU")[1].T
        else:
            components = principal_components(rows.T @ rows)[1][:, : design.dimensions]
        rows = rows @ components
        steps = rows[:, None] - rows[find_neighbours(rows, 2).indices]
        steps = clipped(steps.reshape(-1, rows.shape[1]), design.far)
        noise, directions = principal_components(steps.T @ steps)
        whitening = directions / np.sqrt(noise / (noise.mean() or 1) + design.noise_floor)
        whitened = rows @ whitening
        radius = np.linalg.norm(whitened) / np.sqrt(len(rows)) or 1
        self.flat = is_flat(whitened, design)
        self.lift = design.far if self.flat else design.lift  # at `far`, no row is drawn in
        self.matrix, self.unit = components @ whitening / radius, points.dtype.type(unit)

    def embed(self, points: np.ndarray) -> np.ndarray:
        def strip(rows: np.ndarray) -> np.ndarray:
            rows = ((rows - self.centre) / self.unit) @ self.matrix.astype(rows.dtype)
            return on_sphere(rows, self.lift, self.far)

        return map_strips(strip, points)


def is_flat(rows: np.ndarray, design: Design) -> bool:
    """Whether the rows lie along curves or surfaces.

    In p dimensions, four times the neighbours lie within 4^(1/p) times the distance. That is tried
    at two scales in a small sample, since bursts and small classes make a leap at one.
    """
    distances = find_neighbours(rows[:300], 32).distances
    if (last := distances.shape[1] - 1) < 4 or not design.flat:
        return False
    near, far = distances[:, [last // 16, last // 4]], distances[:, [last // 4, last]]
    return bool(((far > 4 ** (1 / design.flat) * near).mean(axis=0) > 0.5).all())


def on_sphere(rows: np.ndarray, lift: float, far: float = np.inf) -> np.ndarray:
    """Rows of about length 1, scaled to exactly that. Those that lie far out stay far out.

    The lift is one more coordinate, without which all rows in one direction would coincide.
    """
    rows = np.insert(rows, 0, lift, axis=1)
    return rows / np.minimum(np.linalg.norm(rows, axis=1, keepdims=True), max(far, lift))


def clipped(rows: np.ndarray, far: float) -> np.ndarray:
    """The rows, with the longest shortened, so that a few outliers decide nothing."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    limit = far * np.median(lengths) if len(rows) else 0
    return rows * (limit / np.maximum(lengths, limit)) if limit else rows
