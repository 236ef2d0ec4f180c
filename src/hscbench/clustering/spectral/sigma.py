"""Rules that choose the Gaussian affinity's width σ from the distances alone."""

import math
from collections.abc import Callable, Collection

import numpy as np

from hscbench.clustering._triangle import STRIP_ENTRIES
from hscbench.clustering.base import check_needs_vectors, is_positive
from hscbench.errors import InputError, some
from hscbench.support.parallel import thread_map

# `distortion` needs an embedding for each value that it tries, so NJW applies it itself.
RULES = ("nearest", "mode", "distortion", "geometric", "local")
DISTANCE_RULES = tuple(rule for rule in RULES if rule != "distortion")

MODE_BINS = 50
MODE_LEAST_HEIGHT = 0.1  # of the tallest bin
LOCAL_NEIGHBOUR = 7
DISTORTION_CANDIDATES = 12


def check_sigma(rule: object, metric: str = "", rules: Collection[str] = DISTANCE_RULES) -> None:
    if rule == "geometric":
        check_needs_vectors("The geometric rule", metric)
    if not (rule in rules if isinstance(rule, str) else is_positive(rule)):
        raise InputError(f"sigma must be a positive number or one of {some(rules)}, not {rule!r}.")


def choose_sigma(rule: str | float, distances: np.ndarray, dimensions: int) -> float | np.ndarray:
    """σ by a rule, or the number given. `local` gives an array, with a σᵢ for each point."""
    check_sigma(rule)
    if not isinstance(rule, str):
        return float(rule)
    distances = np.asarray(distances, np.float64)
    if not distances[0].any():  # all points coincide, so every σ gives the same affinities
        return 1.0
    if rule == "nearest":
        return float(_smallest_positive(distances).mean())
    if rule == "local":
        return _each_row(_local_scale, distances)
    if rule == "geometric":
        return float(distances.max() / len(distances) ** (1 / dimensions))
    return _first_mode(distances)


def distortion_candidates(distances: np.ndarray, dimensions: int) -> np.ndarray:
    """What `distortion` tries: even ratios from half of `nearest` to half the largest distance."""
    nearest = float(choose_sigma("nearest", distances, dimensions))
    return np.geomspace(nearest, max(nearest, distances.max()), DISTORTION_CANDIDATES) / 2


def first_copies(distances: np.ndarray) -> np.ndarray:
    """For each point, the first of those at distance 0 from it: itself, if it has no copy."""
    first = _each_row(lambda rows: (rows == 0).argmax(axis=1), distances)
    while (first[first] != first).any():  # rounding can put b at 0 from both a and c
        first = first[first]
    return first


def _each_row(work: Callable[[np.ndarray], np.ndarray], distances: np.ndarray) -> np.ndarray:
    """`work` on strips of rows, so that its temporary arrays stay in the cache."""
    height = math.ceil(2**16 / len(distances))
    rows = [distances[start : start + height] for start in range(0, len(distances), height)]
    threaded = distances.size > 2 * STRIP_ENTRIES
    return np.concatenate(thread_map(work, rows) if threaded else list(map(work, rows)))


def _smallest_positive(distances: np.ndarray) -> np.ndarray:
    # The bits of floats from 0 up sort as integers do, and 0 − 1 wraps round to the largest.
    one = np.uint64(1)
    least = _each_row(lambda rows: (rows.view(np.uint64) - one).min(axis=1) + one, distances)
    return least.view(np.float64)


def _local_scale(rows: np.ndarray) -> np.ndarray:
    rank = min(LOCAL_NEIGHBOUR, rows.shape[1]) - 1
    positive = np.where(rows > 0, rows, np.inf)
    positive.partition(rank, axis=1)
    return np.minimum(positive[:, rank], rows.max(axis=1))


def _first_mode(distances: np.ndarray) -> float:
    """The middle of the first high peak in the histogram of the positive distances."""
    low, high = _smallest_positive(distances).min(), distances.max()
    width = (high - low) / MODE_BINS
    if width == 0:
        return float(high)

    def histogram(rows: np.ndarray) -> np.ndarray:
        bins = ((rows[rows > 0] - low) / width).astype(np.intp)
        return np.bincount(np.minimum(bins, MODE_BINS - 1), minlength=MODE_BINS)[None]

    counts = _each_row(histogram, distances).sum(axis=0)
    padded = np.pad(counts, 1)
    peaks = (counts >= padded[:-2]) & (counts >= padded[2:])
    first = np.argmax(peaks & (counts >= MODE_LEAST_HEIGHT * counts.max()))
    return float(low + (first + 0.5) * width)
