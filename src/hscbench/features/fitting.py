"""Features that are learnt from a collection. Each is a scikit-learn transformer."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import ReadOptions
from hscbench.errors import InputError
from hscbench.features.extraction import Images
from hscbench.features.extractor import Extractor
from hscbench.features.matrix import as_vector
from hscbench.support.plugins import load


class Fitted(NamedTuple):
    rows: list[np.ndarray]
    model: Any  # None for a plain function, which cannot be applied to other images


def _rows(result: Any, count: int) -> list[np.ndarray]:
    rows = [*map(as_vector, result)]
    if len(rows) != count:
        raise InputError(f"it returned {len(rows):,} rows for {count:,} images")
    return rows


def fit_and_apply(
    extractor: Extractor,
    take: Callable[[np.ndarray], Any],
    order: np.ndarray,
    held_out: np.ndarray,
    model: Any = None,
) -> Fitted:
    """A row for each image. It is fitted on those that are not held out, in this order.

    `take` gives the feature's input for some of the rows. A `model` is fitted already.
    """
    if model is not None:
        return Fitted(_rows(model.transform(take(np.arange(len(order)))), len(order)), model)
    make, (fitted, held) = load(extractor.function), (order[held_out[order] == h] for h in (0, 1))
    if isinstance(make, type):
        model = make(**extractor.parameters)
        fit = getattr(model, "fit_transform", lambda X: model.fit(X).transform(X))
        rows = _rows(fit(take(fitted)), len(fitted))
        rows += _rows(model.transform(take(held)), len(held)) if len(held) else []
    elif len(held):
        raise InputError("under holdout it must be a class with fit and transform, not a function")
    else:
        rows = _rows(make(take(fitted), **extractor.parameters), len(fitted))
    return Fitted([rows[row] for row in np.r_[fitted, held].argsort()], model)


def fit_on_images(
    extractor: Extractor, files: list[File], options: ReadOptions, model: Any = None
) -> Fitted:
    """The images come in the order of their digests, which says nothing of their classes."""
    order = np.argsort([file.pixels for file in files], kind="stable")
    held_out = np.array([file.held_out for file in files])
    return fit_and_apply(
        extractor, lambda rows: Images([files[r] for r in rows], options), order, held_out, model
    )


def fit_on_parts(
    extractor: Extractor, files: list[File], parts: Mapping[str, np.ndarray], model: Any = None
) -> Fitted:
    def take(rows: np.ndarray) -> Mapping[str, np.ndarray]:
        return parts if len(rows) == len(files) else {name: X[rows] for name, X in parts.items()}

    held_out = np.array([file.held_out for file in files])
    return fit_and_apply(extractor, take, np.arange(len(files)), held_out, model)
