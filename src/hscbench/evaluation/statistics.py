"""95% intervals. benchmarks/coverage.py measures how often they cover the truth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit


@dataclass(frozen=True)
class Interval:
    centre: float
    margin: float = np.nan  # NaN where there is too little to tell

    @property
    def low(self) -> float:
        return self.centre - self.margin

    @property
    def high(self) -> float:
        return self.centre + self.margin

    @property
    def is_positive(self) -> str:
        """The verdict on the claim that the true value is above zero."""
        return "holds" if self.low > 0 else "fails" if self.high <= 0 else "inconclusive"


def over_repeats(values: ArrayLike) -> Interval:
    """Student's interval for the mean of independent repeats on one collection."""
    values = np.asarray(values, float)
    if (count := len(values)) < 2:
        return Interval(values.mean())
    return Interval(values.mean(), stdtrit(count - 1, 0.975) * values.std(ddof=1) / count**0.5)


def over_halves(whole: float, halves: ArrayLike) -> Interval:
    """Where the mean value lies, over new collections of this kind and size.

    A value on m of n images varies about the whole's by n/m − 1 times the variance that the whole's
    has between collections, while a method's own instability is not scaled. For halves both
    factors are 1, so their standard deviation is the whole's standard error.
    """
    halves = np.asarray(halves, float)
    if (count := len(halves)) < 2:
        return Interval(whole)
    return Interval(whole, stdtrit(count - 1, 0.975) * halves.std(ddof=1))
