"""Any 8-bit image as opaque sRGB."""

import io
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from hscbench.errors import InputError

_MODE_NOTES = {"1": "black and white", "L": "grey", "P": "palette", "CMYK": "CMYK", "LAB": "Lab"}
_MODE_NOTES |= {"LA": "grey", "PA": "palette"}
_NEARLY_WHITE = 240


def opaque(image: Image.Image, notes: list[str]) -> Image.Image:
    """The image without transparency, in the mode L, RGB or CMYK."""
    if image.mode in _MODE_NOTES:
        notes.append(_MODE_NOTES[image.mode])
    grey = image.mode in ("1", "L", "LA")
    mode = "L" if grey else "CMYK" if image.mode == "CMYK" else "RGB"
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    image = image.convert("RGBA")
    colours, alpha = image.convert(mode), image.getchannel("A")
    least, most = alpha.getextrema()
    if least == 255:
        return colours
    if most == 0 and colours.getcolors(1) is None:
        raise InputError("it holds a picture, but all of it is transparent")
    # White shapes would vanish on white.
    visible = np.asarray(colours)[np.asarray(alpha) > 0]
    ground = "black" if least != most and visible.min() >= _NEARLY_WHITE else "white"
    notes.append(f"transparency laid on {ground}")
    return Image.composite(colours, Image.new(mode, image.size, ground), alpha)


def in_srgb(image: Image.Image, profile: bytes | None, notes: list[str]) -> Image.Image:
    try:
        transform = _to_srgb(profile, image.mode) if profile else None
    except OSError, ImageCms.PyCMSError:
        notes.append("its colour profile is unusable, so it is taken for sRGB")
        transform = None
    if transform is None:
        return image if image.mode == "RGB" else image.convert("RGB")
    notes.append("converted to sRGB from its colour profile")
    return transform.apply(image)


@lru_cache(16)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is sRGB's own, under whatever name."""
    transform = ImageCms.buildTransform(
        ImageCms.ImageCmsProfile(io.BytesIO(profile)),
        ImageCms.createProfile("sRGB"),
        mode,
        "RGB",
        flags=ImageCms.Flags.NOCACHE,  # so that threads can share it
    )
    grid = (np.indices((6, 6, 6)).reshape(3, 1, -1).T * 51).astype(np.uint8)
    probe = Image.fromarray(grid).convert(mode)
    moved = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(moved).max() > 1 else None
