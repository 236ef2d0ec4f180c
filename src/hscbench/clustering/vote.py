"""Clusters for new rows, for a method that has no `predict`."""

import numpy as np

from hscbench.clustering.method import VOTERS
from hscbench.distances.neighbours import nearest_neighbours


def voters(known: np.ndarray, new: np.ndarray, metric: str) -> np.ndarray:
    """The known rows that are nearest to each new one, nearest first."""
    return nearest_neighbours(known, min(VOTERS, len(known)), metric, queries=new)[0]


def are_copies(known: np.ndarray, new: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    """Whether each new row equals the first of its `nearest` known ones."""
    return np.all(known[nearest[:, 0]] == new, axis=1)


def majority(choices: np.ndarray) -> np.ndarray:
    """The commonest label of each row. Of equals, the first wins."""
    votes = (choices[:, :, None] == choices[:, None, :]).sum(axis=2)
    return choices[np.arange(len(choices)), votes.argmax(axis=1)]


def vote(known: np.ndarray, labels: np.ndarray, new: np.ndarray, metric: str) -> np.ndarray:
    """The commonest label of each new row's voters. A copy of a known row gets that row's."""
    nearest = voters(known, new, metric)
    return np.where(
        are_copies(known, new, nearest), labels[nearest[:, 0]], majority(labels[nearest])
    )
