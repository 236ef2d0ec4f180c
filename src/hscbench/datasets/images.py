"""The one image reader: any supported file becomes upright 8-bit RGB of a bounded size."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from hscbench.errors import InputError

Source = str | os.PathLike[str] | IO[bytes]

MAX_SIDE = 512
MAX_PIXELS = 200_000_000
# Pillow knows many more, and for some of them (EPS) it would start another program.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "TIFF", "WEBP")

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_MODE_NOTES = {
    "1": "black and white",
    "L": "grey",
    "LA": "grey",
    "P": "palette",
    "PA": "palette",
    "CMYK": "CMYK",
    "LAB": "Lab",
}
_PILLOW_SETTINGS = threading.Lock()


def read_image(
    source: Source, max_side: int = MAX_SIDE, max_pixels: int = MAX_PIXELS
) -> NDArray[np.uint8]:
    """Read a path or a binary file as an upright H×W×3 uint8 array.

    An image with a side longer than `max_side` is reduced to fit. One of more than `max_pixels`
    is refused before it is decoded.
    """
    try:
        return decode(source, max_side, max_pixels)[0]
    except InputError as error:
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else "the image"
        raise InputError(f"Cannot read {name}: {error}.") from error


def decode(
    source: Source, max_side: int = MAX_SIDE, max_pixels: int = MAX_PIXELS
) -> tuple[NDArray[np.uint8], list[str]]:
    """`read_image`, with notes of what was converted. An error holds the bare reason."""
    if min(max_side, max_pixels) < 1:
        raise InputError("max_side and max_pixels must be at least 1")
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            return _decode(source, max_side, max_pixels)
    except (InputError, MemoryError):
        raise
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise InputError(f"it has more than the limit of {max_pixels:,} pixels") from None
    except UnidentifiedImageError:
        raise InputError(f"it is not a readable image ({', '.join(FORMATS)})") from None
    except Exception as error:  # Pillow's decoders raise a dozen types for a damaged file.
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(reason) from error


def _decode(file: IO[bytes], max_side: int, max_pixels: int) -> tuple[NDArray[np.uint8], list[str]]:
    if file.seekable():
        file.seek(0)
        if not file.read(1):
            raise InputError("the file is empty")
    with _pillow_guard(max_pixels):
        opened = Image.open(file, formats=FORMATS)
        notes = ["first frame of several"] if getattr(opened, "is_animated", False) else []
        depth = _stored_depth(opened)
        width, height = opened.size
        if opened.format == "TIFF":
            # This decoder checks the size again as it loads, and turns the image itself.
            notes += ["turned upright"] if _orientation(opened) in _TO_UPRIGHT else []
            opened.load()
    if max(width, height) > max_side:
        opened.draft(None, _fitted(width, height, max_side))  # a JPEG decodes at 1/2, 1/4 or 1/8
    opened.load()  # outside the guard, so that threads decode side by side
    with _pillow_guard(max_pixels):
        orientation = _orientation(opened)

    image = _to_rgb(opened, depth, notes)
    if orientation in _TO_UPRIGHT:
        notes.append("turned upright")
        image = image.transpose(_TO_UPRIGHT[orientation])
        if orientation >= 5:
            width, height = height, width
    if max(width, height) > max_side:
        notes.append(f"reduced from {width}×{height}")
        size = _fitted(width, height, max_side)
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
    return np.array(image), notes


@contextmanager
def _pillow_guard(max_pixels: int) -> Iterator[None]:
    """Hold Pillow to our limit instead of its own, and mute its warnings about odd metadata."""
    with _PILLOW_SETTINGS, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, max_pixels
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def _fitted(width: int, height: int, max_side: int) -> tuple[int, int]:
    scale = max_side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _orientation(image: Image.Image) -> int:
    with suppress(Exception):  # broken metadata does not spoil the pixels
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _stored_depth(image: ImageFile.ImageFile) -> int:
    """Bits to a sample in the file, which Pillow's mode does not tell. Ask before loading."""
    if image.format == "TIFF":
        return int(np.max(image.getexif().get(ExifTags.Base.BitsPerSample, 8)))
    if image.format == "PNG":
        bits = str(image.tile[0].args).partition(";")[2].rstrip("B")  # "RGB;16B", "L;2", "RGB"
        return int(bits or 8)
    return 16 if image.mode == "I" else 8


def _to_rgb(image: Image.Image, depth: int, notes: list[str]) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        image = _deep_grey_to_8_bits(image, depth, notes)
    elif depth == 16:
        notes.append("16-bit")  # Pillow has kept the high bytes, but not of the transparent colour
        if "transparency" in image.info:
            image.info["transparency"] = tuple(level >> 8 for level in image.info["transparency"])
    elif depth < 8 and image.mode == "L" and "transparency" in image.info:
        image.info["transparency"] *= 255 // (2**depth - 1)
    if image.mode in _MODE_NOTES:
        notes.append(_MODE_NOTES[image.mode])
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = image.getchannel("A")
        if alpha.getextrema()[0] != 255:
            notes.append("transparency laid on white")
            white = Image.new("RGB", image.size, "white")
            white.paste(image, mask=alpha)
            return white
    return image if image.mode == "RGB" else image.convert("RGB")


def _deep_grey_to_8_bits(image: Image.Image, depth: int, notes: list[str]) -> Image.Image:
    """Scale what Pillow's `convert` would clip to white."""
    values = np.asarray(image)
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format != "TIFF"):
        notes.append(f"{depth}-bit")
        levels = (values >> (depth - 8)).astype(np.uint8)
        white_is_zero = image.getexif().get(ExifTags.Base.PhotometricInterpretation) == 0
        if image.format == "TIFF" and white_is_zero:
            levels = 255 - levels
    else:
        if image.mode == "I" and image.getexif().get(ExifTags.Base.SampleFormat, 1) == 1:
            values = values.view(np.uint32)  # Pillow takes unsigned samples for signed
        # Floats and signed or 32-bit integers have no agreed white.
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if low >= 0 and high <= 255:
            low, high = 0, 1 if high <= 1 and image.mode == "F" else 255
        notes.append(f"values from {low:g} to {high:g} scaled to 8 bits")
        bounded = np.nan_to_num(values.astype(float), nan=low, posinf=high, neginf=low)
        levels = np.rint((bounded - low) * (255 / ((high - low) or 1))).astype(np.uint8)
    grey = Image.fromarray(levels)
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey
