"""What every estimator checks and shares."""

import math
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data
from threadpoolctl import ThreadpoolController

from hscbench.distances import as_vectors, pairwise
from hscbench.errors import InputError, some
from hscbench.memory import require_memory


class TooFewImages(InputError):
    """There are fewer images, or fewer distinct vectors, than clusters."""


class Clusterer(ClusterMixin, BaseEstimator):
    """A scikit-learn clusterer whose complaints are `InputError`s."""

    # The n×n matrices that it holds at once, if it reads distances: theirs, and half a one more.
    _matrices = 1.5

    def _vectors(self, X: ArrayLike, metric: str, n_clusters: int) -> np.ndarray:
        """X as float64, once it is known to suit the metric and to hold that many clusters."""
        try:
            X = validate_data(self, X, dtype=np.float64, order="C", ensure_all_finite=False)
        except ValueError as error:
            raise InputError(str(error)) from error
        X = as_vectors(X, metric)
        check_cluster_count(X, n_clusters)
        return X

    def _distances(self, X: np.ndarray, metric: str, given: ArrayLike | None) -> np.ndarray:
        """The distance matrix: the caller's, checked, or else computed."""
        require_memory(len(X), self._matrices, type(self).__name__)
        return pairwise(X, metric) if given is None else as_distances(given, len(X))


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
    distinct = set()
    for row in X:
        distinct.add((row + 0.0).tobytes())  # adding 0 turns −0 into 0
        if len(distinct) == n_clusters:
            return
    raise too_few_vectors(n_clusters, len(distinct))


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


def one_thread(api: str) -> AbstractContextManager[Any]:
    """Hold "blas" or "openmp" to one thread: how they share out a sum changes its last digits."""
    return _thread_pools(api).limit(limits=1)


@cache
def _thread_pools(api: str) -> ThreadpoolController:
    return ThreadpoolController().select(user_api=api)  # finding the libraries takes milliseconds
