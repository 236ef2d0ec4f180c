"""The two spaces in which `hsc_plus` looks for neighbours: the metric's, and one that it learns."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hscbench.distances.neighbours import nearest_neighbours
from hscbench.distances.registry import METRICS
from hscbench.support.linear_algebra import leading_components, unit_rows
from hscbench.support.strips import map_strips

NEIGHBOURS = 25
AXES = 128
SAMPLE = 4000  # rows that the axes and the learnt view are fitted on
EQUAL_TOTALS = 1e-3
FARTHEST = 3  # in median distances from the centre: a row beyond pulls on an axis no harder
CLOSEST = 2  # neighbours whose differences are taken to be noise
NOISE_FLOOR = 0.2  # of the mean noise, so that no quiet direction is blown up
FEW_DIMENSIONS = 4
FLAT_BELOW, FLATNESS_SAMPLE = 3, 300  # dimensions, and the rows that they are judged on


class Neighbours(NamedTuple):
    indices: np.ndarray
    distances: np.ndarray  # in proportion to a small step, under any metric


def find_neighbours(
    X: np.ndarray, metric: str, queries: np.ndarray | None = None, count: int = NEIGHBOURS
) -> Neighbours:
    count = min(count, len(X) - (queries is None))
    if count == 0:
        return Neighbours(np.empty((1, 0), np.intp), np.empty((1, 0)))
    indices, distances = nearest_neighbours(X, count, metric, queries, exact=False)
    return Neighbours(indices, np.sqrt(distances) if METRICS[metric].squared else distances)


def is_flat(X: np.ndarray, metric: str) -> bool:
    """Whether the rows, which are in random order, lie along curves or surfaces.

    In p dimensions, four times the neighbours lie within 4^(1/p) times the distance. That is
    tried at two scales, since bursts and small classes make a leap at one.
    """
    distances = find_neighbours(X[:FLATNESS_SAMPLE], metric, count=32).distances
    if (far := distances.shape[1] - 1) < 4:
        return False
    steep = (
        distances[:, [far // 4, far]] > 4 ** (1 / FLAT_BELOW) * distances[:, [far // 16, far // 4]]
    )
    return bool((steep.mean(axis=0) > 0.5).all())


@dataclass
class MetricView:
    """Takes rows to where they are compared. The learnt view starts from the same components."""

    given_metric: str
    rooted: bool
    centre: np.ndarray
    unit: float
    axes: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, sample: np.ndarray, metric: str) -> MetricView:
        """`sample` holds distinct rows of X, in random order."""
        # A metric for histograms damps full bins itself.
        rooted = not METRICS[metric].histogram and are_histograms(X)
        rows = _euclidean_form(np.sqrt(sample) if rooted else sample, metric)
        centre = np.median(rows[: SAMPLE // 8], axis=0)
        lengths = np.linalg.norm(rows.astype(float) - centre, axis=1, keepdims=True)
        unit = float(np.median(lengths) or lengths.max() or 1)
        rows = ((rows - centre) / np.maximum(unit, lengths / FARTHEST)).astype(np.float32)
        if rows.shape[1] <= AXES:
            return cls(metric, rooted, centre, unit, np.eye(rows.shape[1]))
        _, axes = leading_components(rows, AXES, "LU")
        return cls(metric, rooted, centre, unit, axes.T)

    @property
    def on_axes(self) -> bool:
        """Whether turning the rows keeps their distances, so that components can stand in."""
        return METRICS[self.given_metric].rotatable

    @property
    def metric(self) -> str:
        return "euclidean" if self.on_axes else self.given_metric

    def transform(self, X: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """The chosen rows, ready to be compared under `metric`."""

        def strip(indices: np.ndarray) -> np.ndarray:
            rows = np.sqrt(np.maximum(X[indices], 0)) if self.rooted else X[indices]
            return self._project(rows) if self.on_axes else rows

        return map_strips(strip, chosen)

    def coordinates(self, rows: np.ndarray) -> np.ndarray:
        """Transformed rows along the principal components."""
        return rows if self.on_axes else map_strips(self._project, rows)

    def _project(self, rows: np.ndarray) -> np.ndarray:
        centred = _euclidean_form(rows, self.given_metric) - self.centre
        return (centred @ self.axes.astype(centred.dtype)) / self.unit


def are_histograms(X: np.ndarray) -> bool:
    """Whether the rows are non-negative with equal totals, empty rows aside."""

    def equal_totals(rows: np.ndarray, least: float) -> bool:
        # A large offset would make any totals look equal.
        totals = rows.sum(axis=1, dtype=float) - least * rows.shape[1]
        empty = (totals == 0) & (least == 0)
        return bool((empty | (totals >= (1 - EQUAL_TOTALS) * totals.max())).all())

    # A few rows settle most cases, without a pass over them all.
    return equal_totals(X[:100], 0) and (least := float(X.min())) >= 0 and equal_totals(X, least)


def _euclidean_form(rows: np.ndarray, metric: str) -> np.ndarray:
    """Rows between which the Euclidean distance is most like the metric."""
    traits = METRICS[metric]
    if traits.histogram:
        rows = np.sqrt(rows)
    return unit_rows(rows) if traits.angular or traits.normalised else rows


def learnt_view(coordinates: np.ndarray, neighbours: Neighbours) -> np.ndarray:
    """Rows of length 1, in which the ways that close neighbours differ count for less.

    The first column is `_lift`'s constant.
    """
    sample = coordinates[:SAMPLE].astype(float)
    steps = sample[:, None] - coordinates[neighbours.indices[:SAMPLE, :CLOSEST]]
    noise, directions = np.linalg.eigh(_scatter(steps.reshape(-1, sample.shape[1])))
    whitening = directions / np.sqrt(noise / (noise.mean() or 1) + NOISE_FLOOR)
    centre = clipped(sample).mean(axis=0)
    lift = _lift(_scatter((sample - centre) @ whitening))

    def strip(rows: np.ndarray) -> np.ndarray:
        rows = (rows - centre.astype(rows.dtype)) @ whitening.astype(rows.dtype)
        return unit_rows(np.insert(rows, 0, lift, axis=1)).astype(np.float32, copy=False)

    return map_strips(strip, coordinates)


def _lift(scatter: np.ndarray) -> float:
    """A constant to add as one more coordinate, before rows are scaled to length 1.

    In many dimensions, rows near the centre are everyone's neighbours, and scaling cures that.
    In few, it would flatten the data; the constant then outweighs the rest, and little changes.
    """
    total = scatter.trace()
    dimensions = total**2 / (scatter**2).sum() if total else 1
    return float(np.sqrt(total or 1) * max(0.3, (FEW_DIMENSIONS / dimensions) ** 2))


def _scatter(rows: np.ndarray) -> np.ndarray:
    rows = clipped(rows)
    return rows.T @ rows / max(len(rows), 1)


def clipped(rows: np.ndarray) -> np.ndarray:
    """The rows, with the longest shortened, so that a few outliers decide nothing."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    limit = FARTHEST * np.median(lengths) if len(rows) else 0
    return rows * (limit / np.maximum(lengths, limit)) if limit else rows
