"""The χ² and Jensen-Shannon distances. Empty bins add 0."""

import math

from hscbench.distances.metric import Lanes, Metric


def _mixture_term(x: Lanes, y: Lanes) -> Lanes:
    mixture = (x + y) * 0.5
    return mixture * mixture.log()


def _root_of_divergence(mixed: float, x_alone: float, y_alone: float) -> float:
    divergence = (x_alone + y_alone) / 2 - mixed
    return math.sqrt(divergence) if divergence > 0 else 0.0


CHI2 = Metric(
    lambda x, y: (x - y).squared() / (x + y).above_zero(), histogram=True, linear=True, squared=True
)
JENSEN_SHANNON = Metric(_mixture_term, _root_of_divergence, histogram=True, normalised=True)
