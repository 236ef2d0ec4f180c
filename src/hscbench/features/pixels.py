"""`pixels`: the images themselves, at one small size for a whole collection."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from hscbench.errors import check_whole
from hscbench.features._rgb import as_grey, checked_rgb, is_grey
from hscbench.support.parallel import thread_map


def _resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    if image.shape[:2] == (height, width):
        return image
    return np.asarray(Image.fromarray(image).resize((width, height), Image.Resampling.BICUBIC))


class Pixels(TransformerMixin, BaseEstimator):
    """A row of values from 0 to 1 for each image: one for a pixel if all are grey, else three.

    Height and width are cut to `side` at the most, and all images take the commonest size.
    """

    def __init__(self, side: int = 32) -> None:
        self.side = side

    def fit(self, X: Sequence[NDArray[np.uint8]], y: None = None) -> Self:
        self.fit_transform(X)
        return self

    def transform(self, X: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
        check_is_fitted(self)
        return self._rows(self._stack(self._small(X)))

    def fit_transform(self, X: Any, y: Any = None, **_: Any) -> NDArray[np.float32]:
        small = self._small(X)
        sizes = Counter(image.shape[:2] for image in small)
        self.size_ = max(sizes, key=lambda each: (sizes[each], each))
        self.is_grey_ = is_grey(stack := self._stack(small))
        return self._rows(stack)

    def _small(self, images: Sequence[np.ndarray]) -> list[np.ndarray]:
        check_whole("side", side := self.side, 1)

        def reduced(index: int) -> np.ndarray:
            image = checked_rgb(images[index])
            return _resized(image, min(image.shape[0], side), min(image.shape[1], side))

        return thread_map(reduced, range(len(images)))

    def _stack(self, small: list[np.ndarray]) -> np.ndarray:
        return np.stack([_resized(image, *self.size_) for image in small])

    def _rows(self, stack: np.ndarray) -> np.ndarray:
        stack = as_grey(stack) if self.is_grey_ else stack
        return np.divide(stack.reshape(len(stack), -1), 255, dtype=np.float32)
