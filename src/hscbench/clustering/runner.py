"""Runs any algorithm, ours or a user's, under the same rules. It is never handed a label."""

import inspect
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from hscbench.clustering.runs import SUBSAMPLE_SHARE, Run
from hscbench.errors import InputError
from hscbench.hardware import processor
from hscbench.progress import progress

_TIMINGS, _TOO_SLOW_TO_REPEAT, _WARM_UP_IMAGES = 3, 5.0, 500


@dataclass
class _Fit:
    labels: np.ndarray
    seconds: float
    details: dict[str, Any]


def _numbered_by_size(result: Any, count: int) -> np.ndarray:
    """Cluster 0 is the largest, so equal partitions are stored alike."""
    labels = np.asarray(result)
    if labels.shape != (count,):
        raise InputError(f"it returned labels of shape {labels.shape} for {count} images")
    if labels.dtype.kind not in "biuf" or not np.all(np.isfinite(labels) & (labels % 1 == 0)):
        raise InputError("it returned labels that are not whole numbers")
    _, first, inverse, sizes = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


@dataclass
class _Method:
    make: Callable[..., Any]
    parameters: dict[str, Any]
    X: np.ndarray
    distances: np.ndarray | None
    precomputed: bool
    random: bool

    def fit(self, rows: np.ndarray, seed: int) -> _Fit:
        """Each fit gets its own copy of the data, so none can spoil it for the next."""
        data = self.X[rows]
        extra: dict[str, np.ndarray] = {}
        if self.distances is not None:
            block = self.distances[np.ix_(rows, rows)]
            data, extra = (block, {}) if self.precomputed else (data, {"distances": block})
        np.random.seed(seed)  # noqa: NPY002 - for users' code that draws from the global state
        estimator = self.make(**self.parameters, **{"random_state": seed} if self.random else {})
        start = time.perf_counter()
        if hasattr(estimator, "fit_predict"):
            result = estimator.fit_predict(data, **extra)
        else:
            estimator.fit(data, **extra)
            result = estimator.labels_
        seconds = time.perf_counter() - start
        details: dict[str, Any] = {}
        if isinstance(sigma := getattr(estimator, "sigma_", None), float):
            details["sigma"] = sigma
        if isinstance(groups := getattr(estimator, "groups_", None), list):
            details["groups"] = " ".join(map(str, groups))
        return _Fit(_numbered_by_size(result, len(rows)), seconds, details)

    def timed(self, rows: np.ndarray, seed: int) -> _Fit:
        fit = self.fit(rows, seed)
        if not self.random and fit.seconds < _TOO_SLOW_TO_REPEAT:
            again = [self.fit(rows, seed).seconds for _ in range(_TIMINGS - 1)]
            fit.seconds = statistics.median([fit.seconds, *again])
        return fit


def shuffled(count: int, seed: int, draw: int = 0) -> np.ndarray:
    """Rows in a seeded order, so that images sorted by class cannot leak it through ties."""
    return np.random.default_rng([seed, draw]).permutation(count)


def run_estimator(
    make: Callable[..., Any],
    parameters: dict[str, Any],
    X: np.ndarray,
    distances: np.ndarray | None,
    *,
    clusters: int,
    seed: int,
    seeds: int,
    subsamples: int,
    precomputed: bool = False,
) -> Run:
    """Cluster the whole collection for each seed, and each subsample that all methods share.

    A method is random, and gets the seeds, if it takes a `random_state` that is not yet set.
    """
    accepted = inspect.signature(make).parameters
    count = [name for name in ("n_clusters", "n_components") if name in accepted]
    random = "random_state" in accepted and "random_state" not in parameters
    parameters = dict.fromkeys(count[:1], clusters) | parameters
    method = _Method(make, parameters, X, distances, precomputed, random)
    order, size = shuffled(len(X), seed), int(SUBSAMPLE_SHARE * len(X))
    vectors = np.array([hash((row + 0.0).tobytes()) for row in X])
    if (distinct := len(set(vectors))) < clusters:
        raise InputError(f"{clusters} clusters cannot be made of {distinct} distinct vectors")
    draws = [shuffled(len(X), seed, 1 + draw)[:size] for draw in range(subsamples)]
    if any(len(set(vectors[rows])) <= clusters for rows in draws):
        draws = []  # too few images to leave any out
    all_seeds = list(range(seed, seed + (seeds if method.random else 1)))
    with threadpool_limits(1):
        with suppress(Exception):  # a real fault comes again below, on the real input
            method.fit(order[: max(_WARM_UP_IMAGES, 30 * clusters)], seed)
        work = [(method.fit, rows, seed + draw) for draw, rows in enumerate(draws)]
        work += [(method.timed, order, each) for each in all_seeds]
        fits = [
            fit(rows, each) for fit, rows, each in progress(work, getattr(make, "__name__", ""))
        ]
    partial, whole = fits[: len(draws)], fits[len(draws) :]
    return Run(
        seeds=all_seeds,
        labels=np.array([fit.labels[np.argsort(order)] for fit in whole]),
        seconds=[fit.seconds for fit in whole],
        subsample_rows=np.array(draws, int),
        subsample_labels=np.array([fit.labels for fit in partial], int),
        subsample_seconds=[fit.seconds for fit in partial],
        details=[fit.details | {"hardware": processor()} for fit in whole],
    )
