"""The one image reader: any supported file becomes upright 8-bit sRGB of a bounded size."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from hscbench.datasets.images.colour import in_srgb, opaque
from hscbench.datasets.images.decoders import decode_file, fitted
from hscbench.datasets.images.levels import Samples, to_8_bits
from hscbench.datasets.images.limits import MAX_PIXELS, MAX_SIDE, Range, ReadOptions
from hscbench.datasets.images.signatures import RAW_REFUSAL, RAW_SUFFIXES
from hscbench.errors import InputError

type Source = str | os.PathLike[str] | IO[bytes]

SAMPLE_KINDS = ("float", "int8", *(f"{u}int{bits}" for u in ("", "u") for bits in (16, 32, 64)))
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def read_image(
    source: Source,
    max_side: int = MAX_SIDE,
    max_pixels: int | None = MAX_PIXELS,
    value_range: Range | None = None,
) -> NDArray[np.uint8]:
    """Read an image as the workflow does: upright, opaque, in sRGB, and of a bounded size.

    Parameters
    ----------
    source : path or binary file
        Its format is told by its content.
    max_side : int, default=512
        An image with a longer side is reduced to fit.
    max_pixels : int or None, default=200_000_000
        A larger image is refused before it is decoded. None sets no limit.
    value_range : (float, float) or None, default=None
        The values that become black and white, where samples are not of 8 bits. None takes
        them from this image; give one range to images that are to be compared.

    Returns
    -------
    ndarray of shape (height, width, 3) and type uint8

    Raises
    ------
    InputError
        With the reason why the file cannot be read.

    Examples
    --------
    >>> import io
    >>> from PIL import Image
    >>> Image.new("L", (1024, 768)).save(file := io.BytesIO(), "PNG")
    >>> read_image(file).shape
    (384, 512, 3)
    """
    if max_side < 1 or (max_pixels is not None and max_pixels < 1):
        raise InputError("max_side and max_pixels must be at least 1.")
    if value_range and not value_range[0] < value_range[1]:
        raise InputError("value_range must be a low and then a higher value.")
    ranges = dict.fromkeys(SAMPLE_KINDS, value_range) if value_range else {}
    try:
        return decode(source, ReadOptions(max_side, max_pixels, ranges))[0]
    except InputError as error:
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the image"
        raise InputError(f"Cannot read {name}: {error}.") from error


def decode(source: Source, options: ReadOptions) -> tuple[NDArray[np.uint8], list[str]]:
    """`read_image`, with notes of what was converted. An error holds the bare reason."""
    notes: list[str] = []
    with _opened(source) as file:
        decoded = decode_file(file, options, notes)
        image = decoded.pixels
        if isinstance(samples := image, Samples):
            image = Image.fromarray(to_8_bits(samples, options.ranges.get(samples.kind), notes))
            if samples.alpha is not None:
                image.putalpha(Image.fromarray(samples.alpha))
        assert isinstance(image, Image.Image)
        image, size = opaque(image, notes), decoded.size
        if decoded.orientation in _TO_UPRIGHT:
            notes.append("turned upright")
            image = image.transpose(_TO_UPRIGHT[decoded.orientation])
            size = size[::-1] if decoded.orientation >= 5 else size
        if max(size) > options.max_side:
            notes.append(f"reduced from {size[0]}×{size[1]}")
            smaller = fitted(size, options.max_side)
            image = image.resize(smaller, Image.Resampling.BICUBIC, reducing_gap=3)
        return np.array(in_srgb(image, decoded.profile, notes)), notes


def deep_extent(path: str, options: ReadOptions) -> tuple[str, Range] | None:
    """The kind of a file's samples and the extent of their values, unless they are of 8 bits."""
    with _opened(path) as file:
        samples = decode_file(file, options, []).pixels
        if isinstance(samples, Samples) and (extent := samples.extent()):
            return samples.kind, extent
        return None


@contextmanager
def _opened(source: Source) -> Iterator[IO[bytes]]:
    """The file at its start. Whatever goes wrong with it becomes a reason that names no path."""
    try:
        if not isinstance(source, str | os.PathLike):
            if source.seekable():
                source.seek(0)
            yield io.BytesIO(source.read())
        elif os.fspath(source).lower().endswith(RAW_SUFFIXES):
            raise InputError(RAW_REFUSAL)
        else:
            with Path(source).open("rb") as file:
                yield file
    except InputError, MemoryError:
        raise
    except Exception as error:  # the decoders raise a dozen types for a damaged file
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(reason) from error
