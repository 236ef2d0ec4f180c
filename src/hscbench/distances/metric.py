"""What a distance is: a term that is summed over two vectors, and a function of that sum."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Lanes = Any  # see `_lanes.Lanes`; naming it here would make planning import Numba


@dataclass(frozen=True)
class Metric:
    term: Callable[[Lanes, Lanes], Lanes]  # of two values, by the arithmetic that `Lanes` has
    # Of the sum of terms, and of each vector's sum with itself. Numba compiles it.
    finish: Callable[[float, float, float], float] | None = None
    histogram: bool = False  # it takes no negative values, and damps full bins
    normalised: bool = False  # rows are scaled to sum 1 first
    angular: bool = False  # it ranks pairs as the Euclidean distance does rows of length 1
    linear: bool = False  # it grows in proportion to the vectors, so they may be rescaled
    squared: bool = False  # it grows as the square of a small step
    norm: int = 0  # 1 or 2, if it is that norm of the difference

    @property
    def rotatable(self) -> bool:
        """Whether it depends on inner products alone, so that turning all rows changes nothing."""
        return self.norm == 2 or self.angular
