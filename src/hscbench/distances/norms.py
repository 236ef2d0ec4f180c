"""The L1 and the Euclidean distance."""

import math

from hscbench.distances.metric import Metric

L1 = Metric(lambda x, y: abs(x.less_by_multiplier(y)), linear=True, norm=1)
EUCLIDEAN = Metric(
    lambda x, y: (x - y).squared(), lambda total, _x, _y: math.sqrt(total), linear=True, norm=2
)
