"""Thumbnails that fit a page, however many images there are."""

import io
import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
from PIL import Image

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.opening import open_image
from hscbench.evaluation.duplicates.miniatures import SIDE, miniature
from hscbench.support.parallel import thread_map
from hscbench.support.storage import whole

BUDGET = 14_000_000  # bytes; as text they take a third more
_SIDES = ((2_000, 192), (5_000, 128), (math.inf, 96))  # up to so many images
_MOST_OF_A_GROUP, _MOST_DUPLICATES = 12, 1_200  # that are pictured beside a sample


def side_for(count: int) -> int:
    return next(side for most, side in _SIDES if count <= most)


def pictured_duplicates(groups: list[list[int]]) -> list[int]:
    """The first members of the first groups."""
    members = chain.from_iterable(group[:_MOST_OF_A_GROUP] for group in groups)
    return list(islice(members, _MOST_DUPLICATES))


def _opened(images: list[File], row: int, options: ReadOptions) -> Image.Image:
    small = replace(options, max_side=min(options.max_side, side_for(len(images))))
    return Image.fromarray(open_image(images[row], small)[0])


def _encoded(image: Image.Image) -> bytes:
    image.save(content := io.BytesIO(), "WEBP", quality=60, method=0)
    return content.getvalue()


def _shrunk(content: bytes, factor: float) -> bytes:
    image = Image.open(io.BytesIO(content))
    return _encoded(image.resize([max(1, int(factor * side)) for side in image.size]))


@dataclass
class Thumbnails:
    rows: np.ndarray
    pictures: list[bytes]  # WebP

    @classmethod
    def of(cls, images: list[File], rows: np.ndarray, options: ReadOptions) -> Thumbnails:
        return cls(rows, thread_map(lambda row: _encoded(_opened(images, row, options)), rows))

    @classmethod
    def with_miniatures(
        cls, images: list[File], rows: np.ndarray, options: ReadOptions
    ) -> tuple[Thumbnails, np.ndarray]:
        """Thumbnails of these rows, and a miniature of every image, from one decoding of each."""
        miniatures, pictures = (
            np.empty((len(images), SIDE, SIDE), np.uint8),
            dict.fromkeys(rows.tolist(), b""),
        )

        def read(row: int) -> None:
            miniatures[row] = miniature(image := _opened(images, row, options))
            if row in pictures:
                pictures[row] = _encoded(image)

        thread_map(read, range(len(images)))
        return cls(rows, list(pictures.values())), miniatures

    def __add__(self, other: Thumbnails) -> Thumbnails:
        return Thumbnails(np.r_[self.rows, other.rows], self.pictures + other.pictures)

    def within(self, budget: int) -> Thumbnails:
        """Grainy images compress badly, and are made smaller."""
        pictures, factor = self.pictures, 1.0
        while (size := sum(map(len, pictures))) > budget and factor > 0.1:
            factor *= 0.95 * (budget / size) ** 0.5
            pictures = thread_map(partial(_shrunk, factor=factor), self.pictures)
        return replace(self, pictures=pictures)

    def save(self, file: Path) -> None:
        ends, content = (
            np.cumsum([*map(len, self.pictures)], dtype=int),
            np.frombuffer(b"".join(self.pictures), np.uint8),
        )
        with whole(file) as place:
            np.savez(place, rows=self.rows, ends=ends, content=content)

    @classmethod
    def load(cls, file: Path) -> Thumbnails:
        with np.load(file) as arrays:
            pictures = [each.tobytes() for each in np.split(arrays["content"], arrays["ends"][:-1])]
            return cls(arrays["rows"], pictures)
