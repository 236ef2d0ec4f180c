"""A sparse graph's smoothest eigenvectors, and the embedding that they give.

Chebyshev-filtered subspace iteration improves a whole block of vectors at once. Unlike Lanczos's
method it finds repeated eigenvalues, and it needs only a few vectors more than are wanted.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from hscbench.errors import InputError
from hscbench.support.jit import kernel
from hscbench.support.memory import require_memory
from hscbench.support.parallel import thread_map

FADE = 0.45  # the weight of the k-th eigenvector, where the first has 1

RELATIVE_RESIDUAL = 0.02
ROUNDING = 1e-10
GAIN = 1e4  # of the smoothest vector over the unwanted, in a round; its square must fit a float
HIGHEST_DEGREE = 500
MOST_ROUNDS = 50
BLOCKS_HELD = 5
ROWS_AT_ONCE = 2048


class Spectrum(NamedTuple):
    """Eigenpairs of the normalised Laplacian I − D^-½ W D^-½."""

    values: np.ndarray  # ascending
    vectors: np.ndarray  # in columns


def diffusion_embedding(spectrum: Spectrum, n_clusters: int) -> np.ndarray:
    """Rows of length 1, near each other where random walks from their nodes end up alike.

    The walks last until the k-th eigenvector has faded to `FADE`. After a clear gap the later
    ones are gone by then; where there is none, they still count.
    """
    values, vectors = spectrum
    embedding = vectors * FADE ** (values / max(values[n_clusters - 1], ROUNDING))
    embedding /= np.linalg.norm(embedding, axis=1, keepdims=True)
    # Single precision is twice as quick, so long as it meets no subnormal numbers.
    return embedding.round(9).astype(np.float32)


def sparse_spectrum(graph: csr_array, count: int, rng: np.random.Generator) -> Spectrum:
    """The `count` least eigenpairs, each checked by its residual."""
    n, width = graph.shape[0], count + max(8, count // 4)
    require_memory(n, BLOCKS_HELD * min(width / n, 1), f"An embedding in {count:,} dimensions")
    scale = diags_array(graph.sum(axis=1) ** -0.5)
    walk = csr_array(scale @ graph @ scale)
    if n <= 4 * width:
        values, vectors = np.linalg.eigh(np.eye(n) - walk.toarray())
        return Spectrum(values[:count], vectors[:, :count])
    block, unwanted_from = rng.uniform(-1, 1, (n, width)), 0.5
    for _ in range(MOST_ROUNDS):
        values, block, residuals = _best_pairs(walk, _filtered(walk, block, unwanted_from))
        # Errors count against the eigenvalue that sets the embedding's fade, the middle one.
        allowed = RELATIVE_RESIDUAL * np.maximum(values, values[(count - 1) // 2]) + ROUNDING
        if (residuals <= allowed)[:count].all():
            return Spectrum(values[:count], block[:, :count])
        unwanted_from = max(values[-1], 1.1 * values[count - 1], ROUNDING)
    raise InputError("The eigenvectors of the neighbour graph did not converge.")


def _filtered(walk: csr_array, block: np.ndarray, unwanted_from: float) -> np.ndarray:
    """Damp all that lies above `unwanted_from` in the block, by a Chebyshev polynomial."""
    centre, radius = -unwanted_from / 2, 1 - unwanted_from / 2
    degree = min(HIGHEST_DEGREE, math.ceil(math.acosh(GAIN) / math.acosh((1 - centre) / radius)))
    previous, current = block, _step(walk, block, np.zeros_like(block), 1 / radius, centre)
    for _ in range(degree - 1):
        previous, current = current, _step(walk, current, previous, 2 / radius, centre)
    return current


def _best_pairs(walk: csr_array, block: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The best values and vectors that the block spans (Rayleigh and Ritz), and their residuals."""
    walked = _step(walk, block, np.zeros_like(block), 1.0, 0.0)
    gram, projected = thread_map(lambda other: block.T @ other, (block, walked))
    orthonormal = np.linalg.inv(np.linalg.cholesky(gram)).T
    values, rotation = np.linalg.eigh(orthonormal.T @ (gram - projected) @ orthonormal)
    mixture = orthonormal @ rotation
    vectors, walked = thread_map(lambda each: each @ mixture, (block, walked))
    walked -= vectors * (1 - values)
    return values, vectors, np.sqrt(np.einsum("ij,ij->j", walked, walked))


def _step(
    walk: csr_array, block: np.ndarray, out: np.ndarray, scale: float, shift: float
) -> np.ndarray:
    """scale · (walk − shift) · block − out, written over `out`."""
    # One type of index, so one compiled signature.
    starts, columns = (np.asarray(each, np.int64) for each in (walk.indptr, walk.indices))

    def strip(first: int) -> None:
        last = min(first + ROWS_AT_ONCE, len(block))
        _step_rows(starts, columns, walk.data, block, out, scale, shift, first, last)

    thread_map(strip, range(0, len(block), ROWS_AT_ONCE))
    return out


@kernel(_nrt=False, fastmath={"contract"})
def _step_rows(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    block: np.ndarray,
    out: np.ndarray,
    scale: float,
    shift: float,
    first: int,
    last: int,
) -> None:
    for i in range(first, last):
        row, own = out[i], block[i]
        for c in range(len(row)):
            row[c] = -scale * shift * own[c] - row[c]
        for edge in range(starts[i], starts[i + 1]):
            weight, other = scale * weights[edge], block[columns[edge]]
            for c in range(len(row)):
                row[c] += weight * other[c]
