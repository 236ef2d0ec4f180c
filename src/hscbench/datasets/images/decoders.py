"""Hands a file to the library that decodes its format."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

import numpy as np
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from hscbench.datasets.images.levels import Samples
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.images.signatures import HEAD, RAW_REFUSAL, format_of
from hscbench.errors import InputError
from hscbench.support.extras import require_extra

# Pillow knows many more, and for some of them (EPS) it would start another program.
FORMATS = ("JPEG", "PNG", "GIF", "BMP", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000")
_LARGEST_PNG_CHUNK = 2**26
_PILLOW_SETTINGS = threading.Lock()
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # any that cannot stand within a scan


@dataclass
class Decoded:
    pixels: Image.Image | Samples
    size: tuple[int, int]  # in the file; a JPEG may have been decoded smaller
    orientation: int = 1
    profile: bytes | None = None


def fitted(size: tuple[int, int], max_side: int) -> tuple[int, int]:
    scale = min(1, max_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def decode_file(file: IO[bytes], options: ReadOptions, notes: list[str]) -> Decoded:
    head = file.read(HEAD)
    file.seek(0)
    if not head:
        raise InputError("the file is empty")
    match format_of(head):
        case "camera raw":
            raise InputError(RAW_REFUSAL)
        case "JPEG XL":
            raise InputError("it is a JPEG XL file; convert it to PNG or JPEG")
        case "HEIC":
            return _by_pillow_heif(file, options)
        case "TIFF":
            return _by_tifffile(file, options, notes)
        case "JPEG":
            return _jpeg(file.read().rstrip(b"\0"), options, notes)  # a broken download's filling
        case "16-bit PNG" | "2- or 4-bit grey PNG":
            return _by_libpng(file, options, notes)
    return _by_pillow(file, options, notes)


def _check_size(size: tuple[int, int], options: ReadOptions) -> None:
    if options.max_pixels and size[0] * size[1] > options.max_pixels:
        raise InputError(f"it has more than the limit of {options.max_pixels:,} pixels")


@contextmanager
def _our_limits() -> Iterator[None]:
    """Lift Pillow's limits for a moment, and mute its warnings about odd metadata."""
    with _PILLOW_SETTINGS, warnings.catch_warnings(action="ignore"):
        usual = Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK
        Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK = None, _LARGEST_PNG_CHUNK
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK = usual


def _open(file: IO[bytes], options: ReadOptions, notes: list[str]) -> Image.Image:
    try:
        with _our_limits():
            image = Image.open(file, formats=FORMATS)
            _check_size(image.size, options)
            if getattr(image, "is_animated", False):
                notes.append("first frame of several")
    except UnidentifiedImageError:
        file.seek(0)
        if claimed := format_of(file.read(HEAD)):
            raise InputError(f"it begins as {claimed}, but is damaged or cut short") from None
        raise InputError(f"it is not a readable image ({', '.join(FORMATS)})") from None
    return image


def _orientation(image: Image.Image) -> int:
    with _our_limits(), suppress(Exception):  # broken metadata does not spoil the pixels
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _by_pillow(file: IO[bytes], options: ReadOptions, notes: list[str]) -> Decoded:
    image = _open(file, options, notes)
    size = image.size
    image.draft(None, fitted(size, options.max_side))  # a JPEG decodes at 1/2, 1/4 or 1/8
    if image.format in ("TIFF", "AVIF"):  # these decoders check Pillow's limit again
        with _our_limits():
            image.load()
    image.load()
    pixels: Image.Image | Samples = image
    if image.mode.startswith(("I", "F")):
        pixels = Samples(np.asarray(image, np.float32 if image.mode == "F" else np.uint16))
    return Decoded(pixels, size, _orientation(image), image.info.get("icc_profile"))


def _jpeg(content: bytes, options: ReadOptions, notes: list[str]) -> Decoded:
    try:
        return _by_pillow(io.BytesIO(content), options, notes)
    except OSError:
        # Some cameras leave out the end mark. Every pixel is there if none depends on what is
        # put between the last data and a new mark.
        if _open(file := io.BytesIO(content), options, []).info.get("progressive"):
            raise
        marker = _JPEG_MARKER.search(content, file.tell())
        data = content[: marker.start()] if marker else content
        one, other = (
            _by_pillow(io.BytesIO(data + 64 * filling + b"\xff\xd9"), options, [])
            for filling in (b"\x24", b"\xb6")
        )
        if not np.array_equal(np.asarray(one.pixels), np.asarray(other.pixels)):
            raise
        notes.append("no end mark")
        return one


def _by_libpng(file: IO[bytes], options: ReadOptions, notes: list[str]) -> Decoded:
    """At these depths Pillow drops the low bits of colours, or misses the transparent one."""
    from imagecodecs import png_decode

    image = _open(file, options, notes)
    file.seek(0)
    decoded = png_decode(file.read())
    pixels: Image.Image | Samples
    if decoded.dtype == np.uint8:
        pixels = Image.fromarray(decoded)
    else:
        bands = np.atleast_3d(decoded)
        alpha = (bands[..., -1] >> 8).astype(np.uint8) if bands.shape[2] in (2, 4) else None
        pixels = Samples(bands[..., :3] if bands.shape[2] > 2 else bands[..., 0], alpha)
    return Decoded(pixels, image.size, _orientation(image), image.info.get("icc_profile"))


def _by_tifffile(file: IO[bytes], options: ReadOptions, notes: list[str]) -> Decoded:
    from hscbench.datasets.images import tiff

    with tiff.TiffFile(file) as opened:
        page = tiff.main_page(opened)
        if not tiff.is_grey_or_rgb(page):
            return _by_pillow(file, options, notes)
        _check_size(size := (page.imagewidth, page.imagelength), options)
        if len(opened.pages) > 1 or page.imagedepth > 1:
            notes.append("first frame of several")
        orientation = int(page.tags.valueof("Orientation", 1))
        return Decoded(tiff.read_page(page, notes), size, orientation, page.iccprofile)


def _by_pillow_heif(file: IO[bytes], options: ReadOptions) -> Decoded:
    require_extra("it is a HEIC file, which", "heic", ["pillow_heif"])
    from pillow_heif import open_heif

    opened = open_heif(file)  # it turns the image upright itself
    _check_size(opened.size, options)
    return Decoded(opened.to_pillow(), opened.size, 1, opened.info.get("icc_profile"))
