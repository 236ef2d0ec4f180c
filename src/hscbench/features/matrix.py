"""A feature's vectors as one matrix that the later stages can trust."""

from collections.abc import Sequence

import numpy as np

from hscbench.errors import InputError, some


def as_matrix(
    feature: str, vectors: Sequence[np.ndarray] | np.ndarray, ids: list[str]
) -> np.ndarray:
    for image, vector in zip(ids, vectors, strict=True):
        if len(vector) != len(vectors[0]):
            raise InputError(
                f"feature {feature} has {len(vectors[0])} values for {ids[0]} "
                f"but {len(vector)} for {image}"
            )
    matrix = np.asarray(vectors)
    if (bad := np.flatnonzero(~np.isfinite(matrix).all(axis=1))).size:
        raise InputError(f"feature {feature} is NaN or infinite for {some(ids[i] for i in bad)}")
    return matrix
