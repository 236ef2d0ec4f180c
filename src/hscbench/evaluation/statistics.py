"""95% intervals for means over seeds and over shared subsamples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from hscbench.clustering.runs import SUBSAMPLE_SHARE

_OVERLAP = (1 - SUBSAMPLE_SHARE) / SUBSAMPLE_SHARE  # images left out over images kept


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float


def _interval(values: ArrayLike, inflation: float) -> Interval:
    values = np.asarray(values, float)
    if len(values) < 2:
        return Interval(values[0] if len(values) else np.nan, np.nan, np.nan)
    mean, error = values.mean(), values.std(ddof=1) * np.sqrt(1 / len(values) + inflation)
    half = stdtrit(len(values) - 1, 0.975) * error
    return Interval(mean, mean - half, mean + half)


def over_seeds(values: ArrayLike) -> Interval:
    """Student's interval: seeds are independent."""
    return _interval(values, 0)


def over_subsamples(values: ArrayLike) -> Interval:
    """Nadeau and Bengio's corrected interval.

    Subsamples overlap, so the plain one would shrink to nothing as more were drawn.
    """
    return _interval(values, _OVERLAP)


def verdict(whole: float, subsamples: Interval) -> str:
    """Whether a difference is above zero: the whole collection and the interval must agree."""
    if whole > 0 and subsamples.low > 0:
        return "holds"
    if whole <= 0 and subsamples.high <= 0:
        return "fails"
    return "inconclusive"
