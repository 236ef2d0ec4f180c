"""`fused` and `combined`: one collection's hand-made descriptors, combined without labels."""

from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from hscbench.errors import InputError, some
from hscbench.support.linear_algebra import principal_components, unit_rows
from hscbench.support.parallel import one_blas_thread

POWER = 1 / 5  # so low that a rare colour or texture counts almost as much as a common one
AXES = 32
WHITENING = 1 / 3  # each axis is divided by this power of its variance; 1/2 would level them
NEGLIGIBLE = 1e-10  # of a part's mean square: an axis with less variance holds only rounding
ROWS_AT_ONCE = 4096
PATCHES_WEIGHT = 1.25  # at 1, colour and texture spoil digits; at 1.5, patches spoil photos


def fuse(parts: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
    """One signed row for each image, from matrices with the same images in each.

    Each part gives a vector of length 1: the principal components of its roots, partly whitened.
    A part that is the same for all images gives nothing. The components are the collection's own,
    so rows from different calls cannot be compared.

    Parameters
    ----------
    parts : mapping of str to array-like of shape (n, d)
        One collection's descriptors, by name. d may differ between them.

    Returns
    -------
    ndarray of shape (n, up to 32 × len(parts))

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> fuse({"edges": random.random((100, 80)), "colours": random.random((100, 8))}).shape
    (100, 40)
    """
    return Fused().fit(parts).transform(parts)


class Fused(TransformerMixin, BaseEstimator):
    """`fuse` as a transformer, so that new images can be put on a collection's components."""

    def fit(self, X: Mapping[str, ArrayLike], y: None = None) -> Self:
        with one_blas_thread():
            self.parts_ = {n: _Whitening(part) for n, part in _matrices(X).items()}
        return self

    def transform(self, X: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
        check_is_fitted(self)
        if (parts := _matrices(X)).keys() != self.parts_.keys():
            raise InputError(f"It was fitted on {some(self.parts_, 9)}, not {some(parts, 9)}.")
        rows = np.hstack([self.parts_[name].of(part) for name, part in parts.items()])
        return rows if rows.shape[1] else np.zeros((len(rows), 1), np.float32)


class Combined(Fused):
    """`combined`: `fused` of the other parts, beside the part `patches`, each at a fixed length."""

    def fit(self, X: Mapping[str, ArrayLike], y: None = None) -> Self:
        return super().fit(_apart(X)[0])

    def transform(self, X: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
        descriptors, patches = _apart(X)
        fused = unit_rows(super().transform(descriptors))
        return np.hstack([fused, PATCHES_WEIGHT * unit_rows(patches)], dtype=np.float32)


def _apart(parts: Mapping[str, ArrayLike]) -> tuple[dict[str, np.ndarray], np.ndarray]:
    if "patches" not in (matrices := _matrices(parts)):
        raise InputError(f"combined needs a part called patches, beside {some(matrices, 9)}.")
    return matrices, matrices.pop("patches")


def _matrices(parts: Mapping[str, ArrayLike]) -> dict[str, np.ndarray]:
    matrices = {name: _checked(name, parts[name]) for name in sorted(parts)}
    if not matrices:
        raise InputError("fused needs at least one part.")
    if len({len(matrix) for matrix in matrices.values()}) > 1:
        rows = some(f"{name} has {len(matrix):,}" for name, matrix in matrices.items())
        raise InputError(f"The parts of fused must have as many rows each, but {rows}.")
    return matrices


def _checked(name: str, part: ArrayLike) -> np.ndarray:
    matrix = np.asarray(part)
    if matrix.ndim != 2 or matrix.size == 0 or matrix.dtype.kind not in "buif":
        raise InputError(f"{name} must hold a row of numbers for each image.")
    if len(rows := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise InputError(f"{name} holds NaN or infinity in row {some(rows)}.")
    return matrix


class _Whitening:
    """The direction of each row from the mean, along the principal components of its roots."""

    def __init__(self, part: np.ndarray) -> None:
        mean = np.sum([roots.sum(axis=0) for roots in _roots(part)], axis=0) / len(part)
        centred = (roots - mean for roots in _roots(part))
        variances, axes = principal_components(
            np.asarray(sum(rows.T @ rows for rows in centred)) / len(part)
        )
        kept = np.flatnonzero(variances > NEGLIGIBLE * (variances.sum() + mean @ mean))[:AXES]
        self.mean = mean
        self.axes = np.ascontiguousarray((axes[:, kept] * variances[kept] ** -WHITENING).T)

    def of(self, part: np.ndarray) -> np.ndarray:
        # Unlike a matrix product, vecdot gives copies the same digits wherever they stand.
        strips = ((roots - self.mean)[:, None] for roots in _roots(part))
        with one_blas_thread():
            rows = np.vstack([np.vecdot(strip, self.axes) for strip in strips])
        return unit_rows(rows).astype(np.float32)


def _roots(part: np.ndarray) -> Iterator[np.ndarray]:
    """Signed roots of the part, a few rows at a time, so that it is never held twice."""
    for start in range(0, len(part), ROWS_AT_ONCE):
        rows = part[start : start + ROWS_AT_ONCE].astype(np.float64)
        yield np.copysign(np.abs(rows) ** POWER, rows)
