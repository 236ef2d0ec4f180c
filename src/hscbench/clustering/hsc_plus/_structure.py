"""Whether clusters are real. Communities turn up in any graph, even in that of a single blob."""

import numpy as np

from hscbench.clustering.hsc_plus._graph import neighbour_graph
from hscbench.clustering.hsc_plus._leiden import Penalty, leiden, loss
from hscbench.clustering.hsc_plus._views import FLAT_BELOW, Neighbours, clipped, find_neighbours
from hscbench.support.groups import group_means, without_gaps
from hscbench.support.parallel import thread_map

FEWEST_ROWS = 12  # fewer say nothing
FIRST_SAMPLE = 2000
LISTED = 10
PENALTIES = Penalty(0.2), Penalty(0.6)  # one that shows two or three classes, and one for more
MARGIN = 0.08  # plus 1/√n, for chance
VALLEY = 2.5  # how many times denser than a valley the peaks beside it are


def has_structure(coordinates: np.ndarray, rng: np.random.Generator) -> bool:
    """Whether the rows, in random order, part more easily than a Gaussian of their covariance."""
    if len(coordinates) < FEWEST_ROWS:
        return False
    if _parts_more_easily(coordinates[:FIRST_SAMPLE], rng):
        return True
    # A sample holds too few of each class to show them, if there are thousands.
    return len(coordinates) > FIRST_SAMPLE and _parts_more_easily(coordinates, rng)


def _parts_more_easily(rows: np.ndarray, rng: np.random.Generator) -> bool:
    rows = clipped(rows.astype(float) - np.median(rows[:FIRST_SAMPLE], axis=0))
    rows = (rows - rows.mean(axis=0)).astype(np.float32)
    spreads = np.sqrt(np.linalg.eigvalsh(rows.T @ rows / len(rows)).clip(0))
    blob = rng.standard_normal(rows.shape, np.float32) * spreads.astype(np.float32)
    real, by_chance = thread_map(
        lambda each: _least_losses(*each), zip((rows, blob), rng.spawn(2), strict=True)
    )
    return bool((real < (1 - MARGIN - len(rows) ** -0.5) * by_chance).any())


def _least_losses(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    neighbours = find_neighbours(rows, "euclidean", count=LISTED)
    graph = neighbour_graph([neighbours], [1], np.zeros(len(rows), np.intp))
    return np.array(
        [loss(graph, leiden(graph, penalty, rng, passes=2), penalty) for penalty in PENALTIES]
    )


def join_without_valleys(
    neighbours: Neighbours, components: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """Join clusters across each border, the densest first, unless it is a valley between peaks.

    That is for curves and surfaces only. There the distance to neighbours measures density well,
    and a comparison with a blob says nothing, since any long shape parts easily.
    """
    # Among few rows, a long list would reach across every valley.
    indices, distances = (each[:, : max(LISTED, len(labels) // 15)] for each in neighbours)
    radii = distances.mean(axis=1)
    peaks = group_means(radii[:, None], labels)[:, 0]
    # Two clusters have a border where a row of one is early in a list of the other.
    early = indices[:, : indices.shape[1] * 2 // 5 + 1]
    a, rank = np.nonzero(
        (labels[early] != labels[:, None]) & (components[early] == components[:, None])
    )
    b = indices[a, rank]
    sides = np.sort([labels[a], labels[b]], axis=0)
    pairs, border = np.unique(sides[0] * len(peaks) + sides[1], return_inverse=True)
    at_border = np.bincount(border, (radii[a] + radii[b]) / 2) / np.bincount(border)
    # In p dimensions, twice the neighbours lie within 2^(1/p) times the distance.
    half, whole = np.median(distances[:, [distances.shape[1] // 2 - 1, -1]], axis=0)
    deep = VALLEY ** np.log2(np.clip(whole / (half or 1), 2 ** (1 / FLAT_BELOW), 2))
    joined = np.arange(len(peaks))
    for each in np.argsort(at_border, kind="stable"):
        denser, sparser = sorted(joined[[*divmod(pairs[each], len(peaks))]], key=peaks.__getitem__)
        if at_border[each] < deep * peaks[sparser]:
            joined[joined == sparser] = denser
    return without_gaps(joined)[labels]
