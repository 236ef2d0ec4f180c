"""Grey and RGB TIFF files, of any depth and layout, read by tifffile."""

from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffFile

from hscbench.datasets.images.levels import Samples
from hscbench.datasets.images.signatures import RAW_REFUSAL
from hscbench.errors import InputError

_GREY = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK)
_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)


def main_page(tiff: TiffFile) -> Any:
    """The first page that is no thumbnail."""
    first = tiff.pages.first
    sensor_data = first.photometric in (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
    if first.is_dng or sensor_data or (first.is_reduced and first.subifds):
        raise InputError(RAW_REFUSAL)
    return next((page for page in tiff.pages if not page.aspage().is_reduced), first).aspage()


def is_grey_or_rgb(page: Any) -> bool:
    """Pillow knows the other colour spaces: palettes, CMYK, YCbCr and Lab."""
    return page.photometric in (*_GREY, PHOTOMETRIC.RGB)


def read_page(page: Any, notes: list[str]) -> Image.Image | Samples:
    colours = 1 if page.photometric in _GREY else 3
    has_alpha = bool(page.extrasamples) and page.extrasamples[0] in _ALPHA
    if page.samplesperpixel > colours + has_alpha:
        if colours == 1:
            raise InputError(
                f"it has {page.samplesperpixel} bands, and does not say which are red, green and "
                "blue; save one band, or three as RGB"
            )
        notes.append(f"the red, green and blue of {page.samplesperpixel} bands")
    planes = page.asarray(squeeze=False, maxworkers=1)[:, 0]  # planes, rows, columns, samples
    bands = np.concatenate(list(planes), axis=2)
    if bands.dtype.kind == "c":
        raise InputError("its samples are complex numbers")
    white_is_zero = page.photometric == PHOTOMETRIC.MINISWHITE
    if bands.dtype.name in ("bool", "uint8"):
        bands = bands.astype(np.uint8) * np.uint8(255 // (2 ** np.max(page.bitspersample) - 1))
    values, alpha = bands[..., 0] if colours == 1 else bands[..., :3], None
    if has_alpha:
        opacity = bands[..., colours] / (
            1 if bands.dtype.kind == "f" else np.iinfo(bands.dtype).max
        )
        alpha = np.rint(255 * opacity.clip(0, 1)).astype(np.uint8)
        if page.extrasamples[0] == EXTRASAMPLE.ASSOCALPHA:
            divisor = np.where(opacity > 0, opacity, 1)
            whole = values / (divisor if colours == 1 else divisor[..., None])
            values = whole.clip(None, bands.max()).astype(values.dtype)
    if values.dtype != np.uint8:
        return Samples(values, alpha, _no_data(page), white_is_zero)
    image = Image.fromarray(255 - values if white_is_zero else values)
    if alpha is not None:
        image.putalpha(Image.fromarray(alpha))
    return image


def _no_data(page: Any) -> float | None:
    with suppress(TypeError, ValueError):
        return float(page.tags.valueof("GDAL_NODATA"))
    return None
