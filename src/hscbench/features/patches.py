"""`patches`: where an image holds the small patterns that are common in its collection.

The patterns are learnt without labels, by k-means on whitened patches.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from hscbench.errors import InputError, check_whole
from hscbench.features._rgb import as_grey, checked_rgb, is_grey
from hscbench.support.jit import kernel
from hscbench.support.linear_algebra import leading_components, unit_rows
from hscbench.support.parallel import one_blas_thread, thread_map
from hscbench.support.strips import map_strips

WIDTH = 4  # of a patch
PATTERNS, ROUNDS = 128, 8
GRID = 4  # regions along a side
RIVALRY = 0.5  # of the best match at a place; a pattern counts by how far it exceeds that
FAINT = 0.0002  # a patch's variance, of levels from 0 to 1, below which it is not magnified
WHITENING_FLOOR = 0.01
PIXEL_WEIGHT = 0.7
AXES = 128
NEGLIGIBLE = 1e-4  # an axis along which rows of length 1 spread less holds only rounding
STRIP = 64
SAMPLE, SAMPLE_PATCHES = 4000, 60_000


class Patches(TransformerMixin, BaseEstimator):
    """A signed row of up to 256 values for each image, to be compared by the Euclidean distance.

    Images are resized to `side` × `side`. Rows from different fits cannot be compared.

    Examples
    --------
    >>> images = np.random.default_rng(0).integers(256, size=(20, 40, 30, 3), dtype=np.uint8)
    >>> Patches().fit(images).transform(images[:5]).shape
    (5, 38)
    """

    def __init__(self, side: int = 28) -> None:
        self.side = side

    def fit(self, X: Sequence[NDArray[np.uint8]], y: None = None) -> Self:
        self._fit(self._small(X))
        return self

    def transform(self, X: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
        check_is_fitted(self)
        return self._transform(self._small(X))

    def fit_transform(self, X: Any, y: Any = None, **_: Any) -> NDArray[np.float32]:
        self._fit(small := self._small(X))  # so that each image is decoded once
        return self._transform(small)

    def _small(self, images: Sequence[np.ndarray]) -> np.ndarray:
        check_whole("side", self.side, WIDTH)
        if not len(images):
            raise InputError("patches needs at least one image.")
        return np.stack(thread_map(lambda n: _thumbnail(images[n], self.side), range(len(images))))

    def _descriptions(self) -> list[Callable[[np.ndarray], np.ndarray]]:
        """Patches lose brightness and outline, which the pixels still hold."""
        regions = _regions(self.side)
        return [lambda image: _pooled_matches(image, self.filters_, regions), _roots_of_shares]

    def _fit(self, small: np.ndarray) -> None:
        self.is_grey_, rng = is_grey(small), np.random.default_rng(0)
        sample = small[rng.permutation(len(small))[:SAMPLE]]
        sample = as_grey(sample) if self.is_grey_ else sample
        with one_blas_thread():
            self.filters_, self.components_ = _learn_filters(sample, rng), []
            for describe in self._descriptions():
                described = map_strips(partial(_each, describe), sample, STRIP)
                mean = described.mean(axis=0)
                self.components_.append((mean, _whitening(described - mean)))

    def _transform(self, small: np.ndarray) -> np.ndarray:
        small = as_grey(small) if self.is_grey_ else small
        with one_blas_thread():
            shapes, pixels = (
                map_strips(partial(_reduced, describe, *fitted), small, STRIP)
                for describe, fitted in zip(self._descriptions(), self.components_, strict=True)
            )
        return np.hstack([shapes, PIXEL_WEIGHT * pixels])


def _each(describe: Callable[[np.ndarray], np.ndarray], images: np.ndarray) -> np.ndarray:
    """One image at a time, so that copies get the same digits wherever they stand."""
    return np.stack([describe(image) for image in images])


def _reduced(
    describe: Callable[[np.ndarray], np.ndarray],
    mean: np.ndarray,
    axes: np.ndarray,
    images: np.ndarray,
) -> np.ndarray:
    """Each image's description along the principal components, scaled to length 1."""
    return unit_rows(np.vecdot((_each(describe, images) - mean)[:, None], axes))


def _roots_of_shares(values: np.ndarray) -> np.ndarray:
    values = values.astype(np.float32).ravel()
    return np.sqrt(values / (values.sum() or 1))


def _whitening(centred: np.ndarray) -> np.ndarray:
    """A row for each axis, over the root of its spread, so that the first few do not rule."""
    lengths, axes = leading_components(centred, AXES, "none")
    kept = lengths > NEGLIGIBLE * len(centred) ** 0.5
    return axes[kept] / np.sqrt(lengths[kept, None]) if kept.any() else np.zeros_like(axes[:1])


def _thumbnail(image: np.ndarray, side: int) -> np.ndarray:
    image = checked_rgb(image)
    if image.shape[:2] == (side, side):
        return image
    return np.asarray(Image.fromarray(image).resize((side, side), Image.Resampling.BICUBIC))


def _learn_filters(sample: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A column for each pattern, which whitens a patch and matches it in one product."""
    places, each = sample[0, ..., 0].size, -(-SAMPLE_PATCHES // len(sample))
    found = np.vstack([_patches(image)[rng.integers(places, size=each)] for image in sample])
    # Blank patches would all fall to one pattern and teach it nothing.
    found = rng.permutation(found[(found**2).mean(axis=1) > 0.1]).astype(float)
    if not len(found):
        return np.zeros((found.shape[1], PATTERNS), np.float32)
    variances, axes = np.linalg.eigh(found.T @ found / len(found))
    whitening = (axes / np.sqrt(variances + WHITENING_FLOOR)) @ axes.T
    found = found @ whitening
    patterns = unit_rows(found[:PATTERNS])
    for _ in range(ROUNDS):
        matches = found @ patterns.T
        np.add.at(patterns, matches.argmax(axis=1), found * matches.max(axis=1, keepdims=True))
        patterns = unit_rows(patterns)
    return (whitening @ patterns.T).astype(np.float32)


def _regions(side: int) -> np.ndarray:
    """The weight of each pixel in each region. They overlap, so a small shift changes little."""
    offsets = (np.arange(side) + 0.5) / side * GRID - (np.arange(GRID)[:, None] + 0.5)
    along_a_side = np.exp(-2 * offsets**2)
    return np.kron(along_a_side, along_a_side).clip(1e-9).astype(np.float32)


def _pooled_matches(image: np.ndarray, filters: np.ndarray, regions: np.ndarray) -> np.ndarray:
    matches = _patches(image) @ filters
    _keep_the_best(matches)
    return _roots_of_shares(regions @ matches)


@kernel(fastmath={"reassoc"})
def _patches(image: np.ndarray) -> np.ndarray:
    """The patch round each pixel, less its mean and over its contrast."""
    side, _, channels = image.shape
    margin = WIDTH // 2
    padded = np.empty((side + WIDTH, (side + WIDTH) * channels), np.float32)
    for y in range(side + WIDTH):
        for x in range(side + WIDTH):
            pixel = image[min(max(y - margin, 0), side - 1), min(max(x - margin, 0), side - 1)]
            for channel in range(channels):
                padded[y, x * channels + channel] = pixel[channel] / 255
    run = WIDTH * channels
    found = np.empty((side * side, WIDTH * run), np.float32)
    for place in range(len(found)):
        y, start = place // side, place % side * channels
        total = squares = 0.0
        for row in range(WIDTH):
            for column in range(run):
                value = found[place, row * run + column] = padded[y + row, start + column]
                total, squares = total + value, squares + np.float64(value) ** 2
        mean = total / found.shape[1]
        scale = np.float32(1 / np.sqrt(squares / found.shape[1] - mean**2 + FAINT))
        for column in range(found.shape[1]):
            found[place, column] = (found[place, column] - np.float32(mean)) * scale
    return found


@kernel(_nrt=False)
def _keep_the_best(matches: np.ndarray) -> None:
    # Positive floats are ordered as their bits are, and integers' maximum runs in SIMD lanes.
    bits = matches.view(np.int32)
    for place in range(len(matches)):
        best = np.int32(0)
        for pattern in range(matches.shape[1]):
            best = max(best, bits[place, pattern])
        threshold = np.float32(RIVALRY) * np.int32(best).view(np.float32)
        for pattern in range(matches.shape[1]):
            matches[place, pattern] = max(matches[place, pattern] - threshold, np.float32(0))
