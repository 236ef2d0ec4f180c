"""How well new images fit among a clustered collection's."""

import numpy as np

from hscbench.clustering.method import VOTERS
from hscbench.clustering.vote import are_copies
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.evaluation.geometry import sample_rows
from hscbench.evaluation.oddities import FENCE, isolation

_PROBES = 100  # known images, whose spacing shows what is usual


def are_outliers(known: np.ndarray, new: np.ndarray, metric: str) -> np.ndarray:
    """By the report's rule, which is measured on the known rows alone. A copy of one is none."""
    probes, count = known[sample_rows(len(known), _PROBES)], min(VOTERS, len(known))
    indices, distances = nearest_neighbours(known, count, metric, np.vstack([new, probes]))
    theirs, usual = distances[: len(new)], distances[len(new) :, 1:]  # a probe finds itself first
    return (isolation(theirs, usual) > FENCE) & ~are_copies(known, new, indices[: len(new)])
