"""The check that stands between a matrix of features and the kernels."""

import numpy as np
from numpy.typing import ArrayLike

from hscbench.distances.registry import METRICS
from hscbench.errors import InputError, some

LARGEST_VALUE = 1e70  # cosine multiplies two sums of squares, which must not overflow


def as_vectors(X: ArrayLike, metric: str, keep_single: bool = False) -> np.ndarray:
    """X as a float64 matrix, one row an image, or the reason why the metric cannot take it.

    With `keep_single`, it is float32 if that holds every value of its type.
    """
    if not isinstance(metric, str) or metric not in METRICS:
        raise InputError(f"metric must be one of {some(METRICS)}, not {metric!r}.")
    try:
        X = np.asarray(X)
        dtype = np.float32 if keep_single and np.can_cast(X.dtype, np.float32) else np.float64
        X = X.astype(dtype, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError("Features must be real numbers, as many for every image.") from error
    if X.ndim != 2 or X.size == 0:
        raise InputError(f"Features must have one row for each image, not the shape {X.shape}.")
    least, most = float(X.min()), float(X.max())
    if not -LARGEST_VALUE < least <= most < LARGEST_VALUE:
        rows = np.flatnonzero(~(np.abs(X, dtype=float) < LARGEST_VALUE).all(axis=1))
        raise InputError(
            f"Features hold NaN, infinity or a value past {LARGEST_VALUE:g} in row {some(rows)}."
        )
    if least < 0 and METRICS[metric].histogram:
        rows = np.flatnonzero((X < 0).any(axis=1))
        raise InputError(
            f"{metric} compares histograms, but there are negative values in row {some(rows)}."
        )
    return X


def check_same_width(X: np.ndarray, other: np.ndarray, name: str) -> None:
    if X.shape[1] != other.shape[1]:
        raise InputError(f"X has {X.shape[1]} values in a row, but {name} has {other.shape[1]}.")
