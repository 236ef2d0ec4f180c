"""Runs descriptors, ours or a user's, over images that are decoded once for all of them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.opening import open_image
from hscbench.datasets.scan import Decoding
from hscbench.errors import InputError
from hscbench.features.extractor import Extractor
from hscbench.features.matrix import as_matrix, as_vector
from hscbench.support.listing import stamp
from hscbench.support.parallel import thread_map
from hscbench.support.plugins import blaming, load
from hscbench.support.progress import progress
from hscbench.support.reading import unwatched

_BATCH = 32


def _decoded(file: File, options: ReadOptions) -> tuple[np.ndarray | None, Decoding]:
    if file.location and stamp(file.path) != file.stamp:
        raise InputError(f"{file.id} changed during the run; run again")
    try:
        with unwatched():
            image, notes = open_image(file, options)
    except InputError as error:
        return None, Decoding("", str(error))
    pixels = hashlib.sha256(image.data)
    pixels.update(str(image.shape).encode())
    return image, Decoding(pixels.hexdigest()[:24], "; ".join(notes))


class Extraction:
    """One pass over some images. A descriptor may offer a faster `batch` form."""

    def __init__(
        self, extractors: list[Extractor], files: list[File], options: ReadOptions
    ) -> None:
        self.decodings: dict[str, Decoding] = {}  # by the files' checksums
        self._vectors: dict[str, dict[str, np.ndarray]] = {each.name: {} for each in extractors}
        self._errors: dict[str, tuple[str, BaseException]] = {}
        functions = [(each, load(each.function)) for each in extractors]
        step = _BATCH if any(hasattr(function, "batch") for _, function in functions) else 1

        def describe(start: int) -> None:
            images = {}
            for file in files[start : start + step]:
                image, self.decodings[file.checksum] = _decoded(file, options)
                if image is not None:
                    images[file.id] = image
            for extractor, function in functions:
                if images and extractor.name not in self._errors:
                    self._describe(extractor, function, images)

        # One batch at a time, since a `batch` form shares out its own work.
        at_once = _BATCH if step > 1 else 4 * _BATCH
        for first in progress(range(0, len(files), at_once), "describing images"):
            thread_map(describe, range(first, min(first + at_once, len(files)), step))
        self._ids = [file.id for file in files if self.decodings[file.checksum].pixels]

    def _describe(self, extractor: Extractor, function: Any, images: dict[str, np.ndarray]) -> None:
        pixels, parameters = list(images.values()), extractor.parameters
        try:
            if hasattr(function, "batch"):
                results = function.batch(pixels, **parameters)
            else:
                results = [function(image, **parameters) for image in pixels]
            self._vectors[extractor.name].update(zip(images, map(as_vector, results), strict=True))
        except (Exception, SystemExit) as error:
            self._errors[extractor.name] = next(iter(images)), error

    def matrix(self, name: str) -> np.ndarray:
        """A row for each readable image, or what went wrong with this feature."""
        if name in self._errors:
            image, error = self._errors[name]
            with blaming(f"on {image}: "):
                raise error
        return as_matrix([self._vectors[name][image] for image in self._ids], self._ids)


@dataclass
class Images(Sequence[np.ndarray]):
    """Images that are decoded as they are asked for."""

    _files: list[File]
    _options: ReadOptions

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Images(self._files[index], self._options)
        return _decoded(self._files[index], self._options)[0]
