"""From images to a matrix."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hscbench.datasets.files import File, find_files
from hscbench.datasets.images.limits import MAX_FILES, ReadOptions
from hscbench.datasets.labels import Labelling, give_labels
from hscbench.datasets.opening import HeldImage
from hscbench.errors import InputError
from hscbench.features._rgb import checked_rgb
from hscbench.features.in_memory import matrices_of
from hscbench.features.registry import FEATURES
from hscbench.planning.config import validated
from hscbench.planning.methods import Methods
from hscbench.support.listing import stamp

type Place = str | os.PathLike[str]


class Listing(NamedTuple):
    ids: list[str]
    labels: list[str] | None


def _in_folder(folder: Place) -> list[File]:
    if not (root := Path(folder).expanduser()).is_dir():
        raise InputError(f"{folder} is not a folder.")
    return [file for file in find_files(root, MAX_FILES) if file.is_usable]


def list_images(folder: Place) -> Listing:
    """The images of a folder, in the order of `embed`'s rows and of a run's `images.csv`.

    Parameters
    ----------
    folder : path

    Returns
    -------
    ids : list of str
    labels : list of str, or None
        From the class folders, if there are any.

    Examples
    --------
    >>> import skimage.data
    >>> ids, labels = list_images(skimage.data.data_dir)
    >>> "coffee.png" in ids, labels
    (True, None)
    """
    give_labels(files := _in_folder(folder), Labelling())
    return Listing([f.id for f in files], [f.label for f in files] if files[0].label else None)


def _as_file(number: int, image: Any) -> File:
    if isinstance(image, str | os.PathLike):
        path = Path(image).expanduser()
        return File(str(image), os.fsencode(path), stamp(path))
    name = f"image {number}"
    return HeldImage(
        name, checksum=name, row=number, image=np.ascontiguousarray(checked_rgb(image))
    )


def embed(
    images: Place | Iterable[Place | ArrayLike], feature: str, **parameters: Any
) -> np.ndarray:
    """A row for each image, as a run computes it.

    Parameters
    ----------
    images : path, or iterable of paths or of uint8 arrays of shape (height, width, 3)
        A folder's images come in the order of `list_images`.
    feature : str
        One of those that `hscbench list` shows; `fused` and its like are fitted on these images. Or
        a model's folder, or its name on the Hugging Face Hub.
    **parameters : any
        The feature's.

    Examples
    --------
    >>> embed([np.zeros((80, 120, 3), np.uint8)] * 2, "ehd").shape
    (2, 150)
    """
    given: dict[str, Any] = {}
    if "/" in feature or (feature not in FEATURES and Path(feature).is_dir()):
        given, feature = {"own_features": {"model": {"model": feature}}}, "model"
    settings = validated(given | {"features": [feature], "parameters": {feature: parameters}})
    methods = Methods(settings, settings)
    methods.features[feature].require_extra()
    if isinstance(images, str | os.PathLike):
        files = _in_folder(images)
    elif not (files := [_as_file(*each) for each in enumerate(images)]):
        raise InputError("There are no images.")
    extractors = [*map(methods.extractor, [*methods.features[feature].parts, feature])]
    return matrices_of(files, extractors, ReadOptions(), models={})[feature]
