"""Whether clusters are real. Communities turn up in any graph, even in that of a single blob."""

from dataclasses import replace

import numpy as np
from scipy.linalg import svdvals

from hscbench.clustering.hsc_plus._graph import Graph, neighbour_edges
from hscbench.clustering.hsc_plus._leiden import leiden, loss
from hscbench.clustering.hsc_plus._space import Space, clipped, find_neighbours
from hscbench.clustering.hsc_plus.design import Design
from hscbench.support.groups import without_gaps


def has_structure(points: np.ndarray, rng: np.random.Generator, design: Design) -> bool:
    """Whether the points, in random order, part more easily than a Gaussian of their covariance."""
    if len(points) < 3 * design.smallest:
        return False
    # A sample is quick, but holds too few of each class to show them if there are thousands.
    parts = [points[:1000], points] if len(points) > 1000 else [points]
    return any(_parts_more_easily(part, rng, design) for part in parts)


def _parts_more_easily(points: np.ndarray, rng: np.random.Generator, design: Design) -> bool:
    centred = clipped(points.astype(float) - np.median(points[::8], axis=0), design.far)
    centred = ((centred - centred.mean(axis=0)) / (np.abs(centred).max() or 1)).astype(np.float32)
    spreads = svdvals(centred[: design.sample])[: 2 * design.dimensions]
    blob = rng.standard_normal((len(points), len(spreads)), np.float32) * spreads

    def least_losses(each: np.ndarray) -> np.ndarray:
        neighbours = find_neighbours(Space(each, replace(design, flat=0)).embed(each), 10)
        graph = Graph(neighbour_edges(neighbours, np.zeros(len(each), np.intp), design))
        # One resolution shows two or three classes, and the other more.
        return np.array([loss(graph, leiden(graph, at, rng, 2), at) for at in (0.2, 0.6)])

    allowed = 1 - design.margin - 1.5 / np.sqrt(len(points))  # the last is for chance
    return bool((least_losses(centred) < allowed * least_losses(blob)).any())


def join_without_valleys(
    rows: np.ndarray, components: np.ndarray, labels: np.ndarray, design: Design
) -> np.ndarray:
    """Join clusters across each border, the densest first, unless it is a valley between peaks.

    That is for curves and surfaces only. There the distance to neighbours measures density well,
    and a comparison with a blob says nothing, since any long shape parts easily.
    """
    # Long lists reach across valleys. But on a line, short ones find valleys by chance.
    longest = design.neighbours * (4 if rows[:, 1:].shape[1] == 1 else 1)
    indices, distances = find_neighbours(rows, np.clip(len(rows) // 15, 10, longest))
    radii = distances.mean(axis=1)
    peaks = np.bincount(labels, radii) / np.bincount(labels)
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
    deep = design.valley ** np.log2(np.clip(whole / (half or 1), 2 ** (1 / design.flat), 2))
    joined = np.arange(len(peaks))
    for each in np.argsort(at_border, kind="stable"):
        denser, sparser = sorted(joined[[*divmod(pairs[each], len(peaks))]], key=peaks.__getitem__)
        if at_border[each] < deep * peaks[sparser]:
            joined[joined == sparser] = denser
    return without_gaps(joined)[labels]
