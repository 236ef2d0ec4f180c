"""What a user may want to fix in a collection, by its features: outliers and doubtful labels."""

import numpy as np

from hscbench.clustering.vote import majority

FENCE = 3  # Tukey's far one, in interquartile ranges above the third quartile
_LEAST_SPREAD = 0.05  # of that quartile; where all are evenly spaced, a hair more is no outlier
_SPACING_NEIGHBOURS = 5


def isolation(distances: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """How far each image lies from its neighbours, in interquartile ranges above the `usual`."""
    spacing, others = (each[:, :_SPACING_NEIGHBOURS].mean(axis=1) for each in (distances, usual))
    if not others.any():
        return 0 * spacing
    first, third = np.quantile(others[others > 0], [0.25, 0.75])
    return (spacing - third) / max(third - first, _LEAST_SPREAD * third)


def outliers(distances: dict[str, np.ndarray]) -> dict[int, str]:
    """The images that lie far from their nearest others under some feature, the furthest first.

    No one feature will do: edges miss a strange colour, and `fused` evens out all distances.
    """
    names, apart = list(distances), np.array([isolation(d, d) for d in distances.values()])
    furthest = apart.max(axis=0)
    rows = np.argsort(-furthest, kind="stable")[: np.count_nonzero(furthest > FENCE)]
    return {int(row): names[apart[:, row].argmax()] for row in rows}


def doubtful_labels(classes: np.ndarray, neighbours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The images whose neighbours all have another class, and the commonest of those.

    First come the images whose neighbours agree most.
    """
    theirs = classes[neighbours]
    rows = np.flatnonzero((theirs != classes[:, None]).all(axis=1))
    commonest = majority(theirs[rows])
    votes = (theirs[rows] == commonest[:, None]).sum(axis=1)
    order = np.argsort(-votes, kind="stable")
    return rows[order], commonest[order]
