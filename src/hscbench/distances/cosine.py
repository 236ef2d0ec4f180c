"""The cosine distance. A zero vector is at 0 from another, and at 1 from the rest."""

import math

from hscbench.distances.metric import Metric


def _finish(product: float, x_square: float, y_square: float) -> float:
    if x_square > 0 and y_square > 0:
        return 1 - product / math.sqrt(x_square * y_square)  # one root: equal rows give exactly 0
    return 1.0 if x_square + y_square > 0 else 0.0


COSINE = Metric(lambda x, y: x * y, _finish, angular=True, squared=True)
