"""Scores, and a leaderboard, from arrays."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hscbench.clustering.method import CHANCE, Method, Pair, Variant
from hscbench.clustering.runner import Trial
from hscbench.datasets.info import DatasetInfo
from hscbench.datasets.registry import EMBEDDING
from hscbench.distances.matrix import pairwise
from hscbench.distances.vectors import as_vectors
from hscbench.errors import InputError, some
from hscbench.evaluation import scores
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.scoring import score_runs, score_table
from hscbench.evaluation.truth import Truth
from hscbench.planning.config import validated
from hscbench.planning.experiment import Experiment
from hscbench.planning.methods import Methods
from hscbench.planning.studies import LEADERBOARD
from hscbench.reporting.context import Context
from hscbench.reporting.leaderboard.section import build
from hscbench.support.plugins import blaming, parameters_of
from hscbench.support.progress import progress


def _codes(name: str, labels: ArrayLike, count: int | None = None) -> np.ndarray:
    """Numbered from 0."""
    array = np.asarray(labels, object)
    if array.ndim != 1 or len(array) < 2:
        raise InputError(
            f"{name} must be a list of two labels or more, not of shape {array.shape}."
        )
    if count not in (None, len(array)):
        raise InputError(f"There are {count:,} images, but {name} has {len(array):,} labels.")
    if len(missing := np.flatnonzero(pd.isna(array))):
        raise InputError(f"{name} has no label in row {some(missing)}.")
    return pd.factorize(array)[0]


def score(truth: ArrayLike, labels: ArrayLike) -> dict[str, float]:
    """`rand`, `ari`, `ami`, `nmi`, `accuracy` and `purity`. One that is undefined is NaN.

    Parameters
    ----------
    truth : array-like of shape (n,)
        Each image's class, as a name or a number.
    labels : array-like of shape (n,)
        Each image's cluster. Noise, such as −1, counts as one cluster.

    Examples
    --------
    >>> score(["cat", "cat", "dog", "dog"], [7, 7, 7, 3])["accuracy"]
    0.75
    """
    classes = _codes("truth", truth)
    found = scores.score(classes, _codes("labels", labels, len(classes)))
    return {name: float(value) for name, value in found.items()}


def _named(algorithms: Any) -> dict[str, Any]:
    if isinstance(algorithms, Mapping):
        return dict(algorithms)
    is_one = isinstance(algorithms, str) or hasattr(algorithms, "fit")
    named = {}
    for each in [algorithms] if is_one else algorithms:
        name = each if isinstance(each, str) else getattr(each, "__name__", type(each).__name__)
        if name in named:
            raise InputError(f"Two algorithms are called {name}; give a dict, to name them.")
        named[name] = each
    return named


def _own(pair: Pair, given: Any, metric: str) -> tuple[Method, Callable[..., Any]]:
    """As one of `own_algorithms`, whose parameters are those that are not at their defaults."""
    if not (hasattr(given, "fit") or hasattr(given, "fit_predict")):
        raise InputError(f"{pair.algorithm} is neither an algorithm's name nor an estimator.")
    method = Method(pair, "", built_in=False, metric=metric)
    if isinstance(given, type):
        return method, given
    if not hasattr(given, "get_params"):
        return method, lambda: deepcopy(given)
    usual = {name: repr(each.default) for name, each in parameters_of(type(given)).items()}
    changed = {k: v for k, v in given.get_params(deep=False).items() if repr(v) != usual.get(k)}
    is_precomputed = changed.get("metric") == "precomputed"
    return replace(method, parameters=deepcopy(changed), reads_distances=is_precomputed), type(
        given
    )


def compare(
    X: ArrayLike,
    truth: ArrayLike,
    algorithms: Iterable[Any] | Mapping[str, Any],
    metric: str = "cosine",
    n_clusters: int | None = None,
    seeds: int | None = None,
    subsamples: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The leaderboard that a run on these embeddings gives: a row for each method, and chance.

    Parameters
    ----------
    X : array-like of shape (n, d)
    truth : array-like of shape (n,)
        No algorithm sees it.
    algorithms : list of names and scikit-learn-style clusterers, or a dict that names them
        A clusterer is left as it is: copies are fitted. It gets the number of clusters and each
        seed, unless its `n_clusters` or `random_state` is set to another than its default.
    metric : str, default="cosine"
        That of the built-in algorithms.
    n_clusters : int or None, default=None
        None is the number of classes.
    seeds : int or None, default=None
        Runs of a random method. None is as in a run: 10, or fewer past 2,500 rows.
    subsamples : int or None, default=None
        Random halves, from which the intervals come. None is as for `seeds`.
    seed : int, default=0

    Examples
    --------
    >>> from sklearn.cluster import Birch
    >>> X, truth = np.repeat(np.eye(3), 20, axis=0), np.repeat(["a", "b", "c"], 20)
    >>> compare(X, truth, ["kmeans", Birch(threshold=0.1)])[["algorithm", "ties_with_best"]]
      algorithm  ties_with_best
    0    kmeans               1
    1     Birch               1
    2    chance               0
    """
    if not (named := _named(algorithms)) or CHANCE.algorithm in named:
        raise InputError("Give one algorithm or more, of which none is called chance.")
    values: dict[str, Any] = {
        "embeddings": "X",
        "distances": {EMBEDDING: metric},
        "clusters": n_clusters,
    }
    values |= {"algorithms": [each for each in named.values() if isinstance(each, str)] or None}
    settings = validated(values | {"seed": seed, "seeds": seeds, "subsamples": subsamples})
    offered, X = Methods(settings, settings), as_vectors(X, metric, keep_single=True)
    classes = Truth.of([*map(str, _codes("truth", truth, len(X)))])
    if len(classes.names) < 2:
        raise InputError("truth must hold two classes or more.")
    info, experiment = DatasetInfo(len(X), len(classes.names)), Experiment.of(settings, settings)
    experiment.require_clusters(info)

    methods: list[tuple[Method, Callable[..., Any] | None]] = []
    for name, each in named.items():
        if isinstance(each, str):
            offered.check_pairing(EMBEDDING, each)
            method = replace(offered.method(Pair(EMBEDDING, each)), pair=Pair(EMBEDDING, name))
            methods.append((method, None))
        else:
            methods.append(_own(Pair(EMBEDDING, name), each, metric))
    experiment.require_memory({m.pair.algorithm: m.memory for m, _ in methods}, info)
    distances = pairwise(X, metric) if any(m.reads_distances for m, _ in methods) else None
    repeats, runs, counts = experiment.repeats(info), {}, {}
    for method, make in progress(methods, "comparing"):
        counts[name := method.pair.algorithm] = experiment.count(method, info)
        own = replace(repeats, clusters=counts[name])
        with blaming(f"{name}: "):
            matrix = distances if method.reads_distances else None
            runs[method.pair] = Trial(method, own, X, matrix, make=make).run()

    variants = {name: Variant(name) for name in named}
    context = Context(LEADERBOARD, pairs=[*runs], repeats=repeats, variants=variants, counts=counts)
    table = with_conditions(score_table(score_runs(runs, classes, repeats)), variants, counts)
    return build(table, runs, classes, replace(context, pretrained=[EMBEDDING])).tables[LEADERBOARD]
