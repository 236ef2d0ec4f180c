"""`fused`: one collection's hand-made descriptors, combined without labels."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from hscbench.errors import InputError, some

POWER = 1 / 4
AXES = 32
WHITENING = 1 / 3  # each axis is divided by this power of its variance; 1/2 would level them
NEGLIGIBLE = 1e-10  # of a part's mean square: an axis with less variance holds only rounding
ROWS_AT_ONCE = 4096


def fuse(parts: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
    """One signed row of length 1 for each image, from matrices with the same images in each.

    Each part gives the main axes of its fourth roots, partly whitened, and the same spread as
    any other. A part that is the same for all images gives nothing. The axes are the collection's
    own, so rows from different calls cannot be compared.
    """
    matrices = [_checked(name, parts[name]) for name in sorted(parts)]
    if len({len(matrix) for matrix in matrices}) != 1:
        rows = some(f"{n} has {len(m):,}" for n, m in zip(sorted(parts), matrices, strict=True))
        raise InputError(f"fused needs parts with as many rows each, but {rows or 'got none'}.")
    with threadpool_limits(1, "blas"):  # how threads share out a sum changes its last digits
        fused = np.hstack([_main_axes(matrix) for matrix in matrices])
    if fused.shape[1] == 0:
        return np.zeros((len(fused), 1), np.float32)
    lengths = np.linalg.norm(fused, axis=1, keepdims=True)
    return (fused / np.where(lengths > 0, lengths, 1)).astype(np.float32)


def _checked(name: str, part: ArrayLike) -> np.ndarray:
    matrix = np.asarray(part)
    if matrix.ndim != 2 or matrix.size == 0 or matrix.dtype.kind not in "buif":
        raise InputError(f"{name} must hold a row of numbers for each image.")
    if len(rows := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise InputError(f"{name} holds NaN or infinity in row {some(rows)}.")
    return matrix


def _main_axes(part: np.ndarray) -> np.ndarray:
    """The part along its main axes, scaled so that the rows' mean square length is 1."""
    mean = sum(roots.sum(axis=0) for roots in _roots(part)) / len(part)
    centred = (roots - mean for roots in _roots(part))
    variances, axes = np.linalg.eigh(sum(rows.T @ rows for rows in centred) / len(part))
    kept = np.flatnonzero(variances > NEGLIGIBLE * (variances.sum() + mean @ mean))[::-1][:AXES]
    variances, axes = variances[kept], axes[:, kept]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(kept))])
    gains = variances**-WHITENING
    axes *= gains / np.sqrt(variances @ gains**2)
    # Unlike a matrix product, this gives copies the same digits wherever they stand.
    axes = np.ascontiguousarray(axes.T)
    return np.vstack([np.vecdot((roots - mean)[:, None], axes) for roots in _roots(part)])


def _roots(part: np.ndarray) -> Iterator[np.ndarray]:
    """Signed roots of the part, a few rows at a time, so that it is never held twice."""
    for start in range(0, len(part), ROWS_AT_ONCE):
        rows = part[start : start + ROWS_AT_ONCE].astype(np.float64)
        yield np.copysign(np.abs(rows) ** POWER, rows)
