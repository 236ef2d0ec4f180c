"""The smoothest eigenvectors of a graph: L y = λ B y, with L = D − W, and B = D or the identity."""

import math
from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh, eigh_tridiagonal

from hscbench.clustering.affinity import AffinityMatrix
from hscbench.support.memory import require_memory

LAPLACIANS = ("normalized", "unnormalized")

# The distances, the affinities' triangle, and at most a third of a matrix for Lanczos's basis.
SPECTRAL_MATRICES = 1.85
DENSE_MATRICES = 2.5  # with the dense solver's matrix instead of that basis
DENSE_UP_TO = 100  # nodes: LAPACK is quicker than iterating
# A residual must be small beside its eigenvalue, or else as small as rounding allows. A fixed
# tolerance would accept any mixture of the vectors of a graph that is nearly in pieces.
RELATIVE_RESIDUAL = 1e-9
ROUNDING = 1e-15
FAINT = 1e-8

type Operator = Callable[[np.ndarray], np.ndarray]
type Eigenpairs = tuple[np.ndarray, np.ndarray]  # ascending values, and a vector in each row


def smoothest(
    graph: AffinityMatrix, components: np.ndarray, count: int, laplacian: str = "normalized"
) -> Eigenpairs:
    """The `count` least λ, and their y in rows. The first are the components' indicators.

    Each y has yᵀBy = 1, and the sign that makes the largest entry of B^½ y positive.
    """
    degrees, counts = graph.degrees, graph.counts
    masses = node_masses(graph, laplacian)
    root = np.sqrt(counts * masses)
    indicators = components == np.arange(components.max() + 1)[:, None]
    known = indicators * root
    known /= np.linalg.norm(known, axis=1, keepdims=True)
    wanted = count - len(known)
    # In z = B^½ y the problem is symmetric; dividing by `top` puts its spectrum within [0, 1].
    top = 2 * (degrees / masses).max() or 1.0
    diagonal, outer = degrees / masses / top, counts / root / top

    def apply(z: np.ndarray) -> np.ndarray:
        return diagonal * z - outer * graph.spread(z / root)

    pairs = (np.empty(0), known[:0]) if wanted == 0 else None
    if pairs is None and graph.size > max(DENSE_UP_TO, 10 * wanted):
        pairs = _iterate(apply, known, wanted)
    if pairs is None:
        require_memory(graph.size, DENSE_MATRICES, "The dense eigensolver")
        matrix = graph.square()
        matrix *= -outer[:, None]
        matrix *= counts / root
        np.fill_diagonal(matrix, diagonal - (counts - 1) / masses / top)
        pairs = _solve_densely(matrix, known, wanted)
    values, z = np.append(np.zeros(len(known)), pairs[0] * top), np.vstack([known, pairs[1]])
    z *= np.sign(z[np.arange(count), np.abs(z).argmax(axis=1)])[:, None]
    y = z / root
    if laplacian == "normalized":
        _mend_faint_entries(graph, values[len(known) :], z[len(known) :], y[len(known) :])
    return values, y


def node_masses(graph: AffinityMatrix, laplacian: str) -> np.ndarray:
    """B's diagonal, for one copy. A node without edges is its own component, so any mass does."""
    if laplacian == "normalized":
        return np.where(graph.degrees > 0, graph.degrees, 1.0)
    return np.ones(graph.size)


def _iterate(apply: Operator, known: np.ndarray, wanted: int) -> Eigenpairs | None:
    """Eigenpairs by Lanczos's method, or None unless they pass every check."""
    pairs = _lanczos(apply, known, wanted, RELATIVE_RESIDUAL)
    if pairs is None:
        return None
    values, vectors = pairs
    # The recurrence only estimates the residuals. One true product checks them all at once.
    residual = np.linalg.norm(apply(vectors.sum(axis=0)) - values @ vectors)
    if not residual <= 10 * wanted * (RELATIVE_RESIDUAL * values[-1] + 10 * ROUNDING):
        return None
    if wanted > 1:
        # One start finds one vector of a repeated eigenvalue, so look for any that it missed.
        rest = _lanczos(apply, np.vstack([known, vectors]), 1, 1e-3)
        if rest is None or rest[0][0] < values[-1] * (1 - RELATIVE_RESIDUAL) - ROUNDING:
            return None
    return pairs


def _lanczos(
    apply: Operator, known: np.ndarray, wanted: int, tolerance: float
) -> Eigenpairs | None:
    """The least eigenpairs orthogonal to `known`, or None if a dense solver would be quicker."""
    first, n = known.shape
    most_steps = min(n - first, max(n // 3, DENSE_UP_TO))
    basis = np.empty((first + most_steps, n))
    basis[:first] = known
    diagonal, beside = np.empty(most_steps), np.empty(most_steps)
    vector = np.empty(n)
    np.random.default_rng(first).standard_normal(out=vector)
    vector -= (known @ vector) @ known
    length, next_check = math.sqrt(vector @ vector), wanted + 15
    for step in range(most_steps):
        current, so_far = first + step, basis[: first + step + 1]
        basis[current] = vector / length
        vector = apply(basis[current])
        diagonal[step] = vector @ basis[current]
        # The two latest vectors hold all but rounding error; the second pass takes that out.
        for span in (so_far[-2:], so_far):
            vector -= (span @ vector) @ span
        beside[step] = length = math.sqrt(vector @ vector)
        steps, exhausted = step + 1, length < 1e-12
        if steps >= wanted and (exhausted or steps in (next_check, most_steps)):
            values, mixtures = eigh_tridiagonal(
                diagonal[:steps], beside[:step], select="i", select_range=(0, wanted - 1)
            )
            if (length * np.abs(mixtures[-1]) <= tolerance * values + ROUNDING).all():
                return values, mixtures.T @ so_far[first:]
            next_check = steps + max(4, steps // 16)
        if exhausted:
            break
    return None


def _solve_densely(matrix: np.ndarray, known: np.ndarray, wanted: int) -> Eigenpairs:
    # Lift the known vectors above the spectrum: rounding would mix them with any near 0.
    for row, weights in zip(matrix, 2 * known.T, strict=True):
        row += weights @ known
    values, vectors = eigh(
        matrix.T, subset_by_index=(0, wanted - 1), overwrite_a=True, check_finite=False
    )
    return values, vectors.T


def _mend_faint_entries(
    graph: AffinityMatrix, values: np.ndarray, z: np.ndarray, y: np.ndarray
) -> None:
    """Compute outliers' entries again from their neighbours', by (1 − λ) y = D⁻¹W y.

    y is z over the root of the degree, which blows up z's rounding error where that is tiny.
    """
    degrees, counts = graph.degrees, graph.counts
    faint = np.flatnonzero((degrees > 0) & (degrees < FAINT * degrees.max()))
    if not len(faint):
        return
    faint = faint[np.argsort(-degrees[faint], kind="stable")]  # each leans on those before it
    doubtful = (np.abs(z[:, faint]) < FAINT**0.5) & (np.abs(1 - values) > FAINT**0.5)[:, None]
    y[:, faint] *= ~doubtful
    for node, mend in zip(faint, doubtful.T, strict=True):
        mean = y @ (counts * graph.row(int(node)) / degrees[node])
        y[mend, node] = mean[mend] / (1 - values[mend])
