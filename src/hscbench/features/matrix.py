"""A feature's vectors as one matrix that the later stages can trust."""

from collections.abc import Sequence

import numpy as np

from hscbench.errors import InputError, some


def as_vector(result: object) -> np.ndarray:
    vector = np.asarray(result)
    if vector.dtype.kind not in "biuf" or not vector.size or vector.size not in vector.shape:
        raise InputError(
            f"it returned {type(result).__name__} of shape {vector.shape}, not a vector of numbers"
        )
    return vector.ravel() if vector.dtype == np.float32 else vector.ravel().astype(float)


def as_matrix(vectors: Sequence[np.ndarray] | np.ndarray, ids: list[str]) -> np.ndarray:
    if not ids:
        return np.empty((0, 0))
    for image, vector in zip(ids, vectors, strict=True):
        if len(vector) != len(vectors[0]):
            raise InputError(
                f"it has {len(vectors[0])} values for {ids[0]} but {len(vector)} for {image}"
            )
    matrix = np.asarray(vectors)
    if (bad := np.flatnonzero(~np.isfinite(matrix).all(axis=1))).size:
        raise InputError(f"it is NaN or infinite for {some(ids[i] for i in bad)}")
    return matrix
