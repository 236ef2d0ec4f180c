"""Runs any algorithm, ours or a user's, under the same rules. It is never handed a label."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import chdir, suppress
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from hscbench.clustering.arguments import arguments_for, check_input_kind
from hscbench.clustering.base import first_equal_rows
from hscbench.clustering.method import Method, Repeats
from hscbench.clustering.runs import Run
from hscbench.clustering.vote import vote
from hscbench.errors import InputError
from hscbench.support.clock import timed
from hscbench.support.parallel import one_blas_thread, one_openmp_thread
from hscbench.support.plugins import load
from hscbench.support.progress import progress
from hscbench.support.versions import processor

_WARM_UP_IMAGES = 300
_ROUNDS, _FEWEST_ROUNDS, _ENOUGH_SECONDS = 7, 3, 5.0


@dataclass
class _Fit:
    labels: np.ndarray
    seconds: float
    details: dict[str, Any]


def _checked(result: Any, count: int) -> np.ndarray:
    labels = np.asarray(result)
    if labels.shape != (count,):
        raise InputError(f"it returned labels of shape {labels.shape} for {count} images")
    if labels.dtype.kind not in "biuf" or not np.all(np.isfinite(labels) & (labels % 1 == 0)):
        raise InputError("it returned labels that are not whole numbers")
    return labels


def _numbered_by_size(labels: np.ndarray, fitted: int) -> np.ndarray:
    """Cluster 0 is the largest among the first so many, so equal partitions are stored alike."""
    _, first, inverse = np.unique(labels, True, True)
    sizes = np.bincount(inverse[:fitted], minlength=len(first))
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


def shuffled(count: int, seed: int, draw: int = 0) -> np.ndarray:
    """Rows in a seeded order, so that images sorted by class cannot leak it through ties."""
    return np.random.default_rng([seed, draw]).permutation(count)


class Trial:
    """One method with its data, to be fitted on any of the rows."""

    def __init__(
        self,
        method: Method,
        repeats: Repeats,
        X: np.ndarray,
        distances: np.ndarray | None = None,
        held_out: np.ndarray | None = None,
        make: Callable[..., Any] | None = None,
    ) -> None:
        """`held_out` marks rows that it is only applied to. `make` stands in for its target."""
        self.method, self.repeats, self.X, self.distances = method, repeats, X, distances
        held_out = np.zeros(len(X), bool) if held_out is None else held_out
        self.fitted, self.held = np.flatnonzero(~held_out), np.flatnonzero(held_out)
        self.order = self.fitted[shuffled(len(self.fitted), repeats.seed)]
        self.make = make or load(method.estimator)
        self.arguments, self.has_k, self.is_random = arguments_for(
            self.make, method, repeats.clusters
        )

    def _predicts(self, estimator: object) -> bool:
        takes_vectors = self.method.built_in or not self.method.reads_distances
        return takes_vectors and hasattr(estimator, "predict")

    def fit(
        self, rows: np.ndarray, seed: int, new: np.ndarray | None = None, **changes: Any
    ) -> _Fit:
        """The labels of `rows`, and then of `new` ones. Each fit gets its own copy of the data, so
        none can spoil it for the next."""
        data = self.X[rows]
        extra: dict[str, np.ndarray] = {}
        if self.distances is not None:
            block = self.distances[np.ix_(rows, rows)]
            data, extra = (data, {"distances": block}) if self.method.built_in else (block, {})
        np.random.seed(seed)  # noqa: NPY002 - for users' code that draws from the global state
        changes |= {"random_state": seed} if self.is_random else {}
        estimator = self.make(**self.arguments | changes)
        if not self.method.built_in:
            check_input_kind(estimator, self.method)

        def work() -> Any:
            if hasattr(estimator, "fit_predict"):
                return estimator.fit_predict(data, **extra)
            estimator.fit(data, **extra)
            return estimator.labels_

        with chdir("."):  # a user's method may change the folder
            result, seconds = timed(work)
        details: dict[str, Any] = {"hardware": processor(), "has_k": self.has_k}
        if self.method.built_in and hasattr(estimator, "noise_"):
            details["noise"] = estimator.noise_
        if isinstance(sigma := getattr(estimator, "sigma_", None), float):
            details["sigma"] = sigma
        if isinstance(groups := getattr(estimator, "groups_", None), list):
            details["groups"] = " ".join(map(str, groups))
        labels = _checked(result, len(rows))
        if new is not None and len(new):
            details["predicts"] = self._predicts(estimator)
            if details["predicts"]:
                applied = _checked(estimator.predict(self.X[new]), len(new))
            else:
                applied = vote(self.X[rows], labels, self.X[new], self.method.metric)
            labels = np.r_[labels, applied]
        return _Fit(_numbered_by_size(labels, len(rows)), seconds, details)

    def extend(self, labels: np.ndarray) -> np.ndarray:
        """Clusters for the rows that are held out, beside an earlier run's `labels` of the others.

        A method with a `predict` is fitted again. If that does not give those labels, as after an
        upgrade, they are voted on as for any other method.
        """
        if self._predicts(self.make(**self.arguments)):
            with one_blas_thread(), one_openmp_thread():
                again = self.fit(self.order, self.repeats.seed, self.held).labels
            if np.array_equal(again[: len(self.order)], labels[self.order]):
                return again[len(self.order) :]
        return vote(self.X[self.order], labels[self.order], self.X[self.held], self.method.metric)

    def chosen_count(self) -> int:
        """The number of clusters that it makes at the first seed."""
        with one_blas_thread(), one_openmp_thread():
            return int(self.fit(self.order, self.repeats.seed).labels.max()) + 1

    def warm_up(self) -> None:
        """Importing and loading are not the method's time."""
        with suppress(Exception):  # a real fault comes again, on the real input
            rows = self.order[: max(_WARM_UP_IMAGES, 30 * self.repeats.clusters)]
            self.fit(rows, self.repeats.seed, **self.method.warm_up)

    def _half(self, rows: np.ndarray, draw: int) -> np.ndarray:
        return rows[shuffled(len(rows), self.repeats.seed, 1 + draw)[: len(rows) // 2]]

    def _halves(self) -> list[np.ndarray]:
        """The random halves that all methods share; none, if one is too small to cluster."""
        clusters, _, _, subsamples = astuple(self.repeats)
        vectors = np.array([*first_equal_rows(self.X)])
        if (distinct := len(set(vectors[self.fitted]))) < clusters:
            raise InputError(f"{clusters} clusters cannot be made of {distinct} distinct vectors")
        halves = [self._half(self.fitted, draw) for draw in range(subsamples)]
        can_be_scored = not 0 < len(self.held) < 4
        return (
            halves if can_be_scored and all(len({*vectors[h]}) > clusters for h in halves) else []
        )

    def run(self) -> Run:
        """Cluster the whole collection for each seed, and then each half. Where rows are held out,
        a half of the others is fitted, and a half of those is scored."""
        first, halves = self.repeats.seed, self._halves()
        seeds = list(range(first, first + (self.repeats.seeds if self.is_random else 1)))
        held = [self._half(self.held, draw) for draw in range(len(halves))]
        scored, name = held if len(self.held) else halves, str(self.method.pair)
        with one_blas_thread(), one_openmp_thread():
            if not halves:  # else they are the warm-up
                self.warm_up()
            partial = [self.fit(rows, first + n, held[n]) for n, rows in enumerate(halves)]
            whole = [self.fit(self.order, seed, self.held) for seed in progress(seeds, name)]
        unshuffled = np.argsort(np.r_[self.order, self.held])
        return Run(
            seeds=seeds,
            labels=np.array([fit.labels[unshuffled] for fit in whole]),
            seconds=[fit.seconds for fit in whole],
            subsample_rows=np.array(scored, int),
            subsample_labels=np.array([fit.labels[-len(scored[0]) :] for fit in partial], int),
            details=[fit.details for fit in whole],
        )


def time_in_turns(trials: list[Trial]) -> dict[str, list[float]]:
    """Each algorithm's seconds in each round. Whatever slows the machine slows them all alike."""
    seconds: dict[str, list[float]] = defaultdict(list)
    with one_blas_thread(), one_openmp_thread():
        for trial in trials:
            trial.warm_up()
        for done in range(_ROUNDS):
            if done >= _FEWEST_ROUNDS and sum(map(sum, seconds.values())) > _ENOUGH_SECONDS:
                break
            for trial in trials[done % len(trials) :] + trials[: done % len(trials)]:
                with suppress(InputError):  # its own run reports that
                    fit = trial.fit(trial.order, trial.repeats.seed)
                    seconds[trial.method.pair.algorithm].append(fit.seconds)
    return dict(seconds)
