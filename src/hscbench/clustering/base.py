"""What every estimator checks and shares."""

import math
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags  # type: ignore[attr-defined]  # newer than the stubs
from sklearn.utils.validation import validate_data  # type: ignore[attr-defined]

from hscbench.distances.matrix import pairwise
from hscbench.distances.vectors import as_vectors
from hscbench.errors import InputError, TooFewImages, some
from hscbench.support.memory import require_memory

PRECOMPUTED = "precomputed"


class Clusterer(ClusterMixin, BaseEstimator):
    """A scikit-learn clusterer whose complaints are `InputError`s."""

    def _rows(self, X: ArrayLike, dtype: Any = np.float64, reset: bool = True) -> np.ndarray:
        """X after scikit-learn's checks. Without `reset`, it must be as wide as it was in `fit`."""
        if issparse(X):
            raise InputError("Features must be dense, not sparse; pass X.toarray().")
        try:
            return validate_data(
                self, X, reset=reset, dtype=dtype, order="C", ensure_all_finite=False
            )
        except ValueError as error:
            raise InputError(str(error)) from error

    def _vectors(self, X: ArrayLike, metric: str, n_clusters: int) -> np.ndarray:
        """X as float64, once it is known to suit the metric and to hold that many clusters."""
        rows = self._rows(X)
        X = as_distances(rows, len(rows)) if metric == PRECOMPUTED else as_vectors(rows, metric)
        check_cluster_count(X, n_clusters)
        return X

    def _distances(
        self, X: np.ndarray, metric: str, given: ArrayLike | None, matrices: float
    ) -> np.ndarray:
        """The distance matrix, for a method that holds so many n×n `matrices` at once."""
        require_memory(len(X), matrices, type(self).__name__)
        if metric == PRECOMPUTED:
            return X
        return pairwise(X, metric) if given is None else as_distances(given, len(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.pairwise = getattr(self, "metric", None) == PRECOMPUTED
        return tags


def check_needs_vectors(what: str, metric: str) -> None:
    if metric == PRECOMPUTED:
        raise InputError(f'{what} needs the vectors themselves, so metric cannot be "precomputed".')


def first_equal_rows(X: np.ndarray) -> Iterator[int]:
    """For each row, the first that equals it: itself, unless it is a copy."""
    seen: dict[bytes, int] = {}
    # Adding 0 turns −0 into 0.
    return (seen.setdefault((row + 0.0).tobytes(), i) for i, row in enumerate(X))


def as_distances(given: ArrayLike, n: int) -> np.ndarray:
    """A caller's matrix as float64, once it is known to look like the distances of n images."""
    distances = np.ascontiguousarray(given, np.float64)
    if distances.shape != (n, n):
        raise InputError(f"distances must have the shape {(n, n)}, not {distances.shape}.")
    if not 0 <= distances.min() <= distances.max() < math.inf:
        raise InputError("distances holds NaN, infinity or a negative value.")
    # One row against its column catches a wrong kind of matrix, without a transposed pass.
    if distances.diagonal().any() or not np.allclose(distances[0], distances[:, 0], atol=0):
        raise InputError("distances must be symmetric, with zeros on its diagonal.")
    return distances


def check_cluster_count(X: np.ndarray, n_clusters: int) -> None:
    """Refuse a number of clusters that X cannot give without parting copies."""
    if isinstance(n_clusters, bool) or not isinstance(n_clusters, Integral) or n_clusters < 1:
        raise InputError(f"n_clusters must be a whole number from 1 up, not {n_clusters!r}.")
    if n_clusters > len(X):
        raise TooFewImages(f"Cannot make {n_clusters} clusters of {len(X)} images.")
    originals = (row for row, first in enumerate(first_equal_rows(X)) if first == row)
    if (distinct := len([*islice(originals, n_clusters)])) < n_clusters:
        raise too_few_vectors(n_clusters, distinct)


def too_few_vectors(n_clusters: int, distinct: int) -> TooFewImages:
    vectors = "vector" if distinct == 1 else "vectors"
    return TooFewImages(f"Cannot make {n_clusters} clusters of {distinct} distinct {vectors}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {some(choices)}, not {value!r}.")


def is_positive(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and float(value) > 0


def check_positive(name: str, value: object) -> None:
    if not is_positive(value):
        raise InputError(f"{name} must be a positive number, not {value!r}.")


def in_order_of_appearance(labels: np.ndarray) -> np.ndarray:
    """The same partition, with clusters numbered from 0 by their first members."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse]


def split_largest(
    first_copy: np.ndarray, n_clusters: int, bisect: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Labels from bisecting the largest cluster that is not all copies, until there are enough.

    `bisect` takes a cluster's members and says which of them are on one side.
    """
    clusters = [np.arange(len(first_copy))]

    def priority(members: np.ndarray) -> tuple[bool, int, int]:
        # A cluster holds all copies of its members, so its first member is a first copy.
        return bool((first_copy[members] != members[0]).any()), len(members), -members[0]

    priorities = [priority(clusters[0])]
    while len(clusters) < n_clusters:
        largest = priorities.index(max(priorities))
        members, (divisible, _, _) = clusters.pop(largest), priorities.pop(largest)
        if not divisible:
            raise too_few_vectors(n_clusters, len(clusters) + 1)
        side = bisect(members)
        clusters += [members[side], members[~side]]
        priorities += map(priority, clusters[-2:])
    labels = np.empty_like(first_copy)
    for label, members in enumerate(clusters):
        labels[members] = label
    return in_order_of_appearance(labels)
