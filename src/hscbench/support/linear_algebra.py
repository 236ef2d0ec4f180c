"""Rows of length 1, and principal components."""

from typing import Literal

import numpy as np


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """A row of zeros stays one."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=float))[:, None]
    return rows / np.where(lengths > 0, lengths, 1).astype(rows.dtype)


def principal_components(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The variances, largest first, and a column for each, whose largest value is positive."""
    variances, components = np.linalg.eigh(covariance)
    signs = np.sign(components[np.abs(components).argmax(axis=0), np.arange(len(variances))])
    return variances[::-1], (components * signs)[:, ::-1]


def leading_components(
    centred: np.ndarray, count: int, normalizer: Literal["none", "LU"]
) -> tuple[np.ndarray, np.ndarray]:
    """For rows too wide for that: about the first singular values, and a row for each."""
    from sklearn.utils.extmath import randomized_svd  # a second's import, which only this needs

    count = min(count, *centred.shape)
    found = randomized_svd(
        centred, count, n_iter=2, power_iteration_normalizer=normalizer, random_state=0
    )
    return found[1], found[2]
