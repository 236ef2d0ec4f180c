"""Strips of thumbnails."""

import base64
import io
from pathlib import Path
from typing import Any

from PIL import Image

from hscbench.datasets.images.reader import read_image
from hscbench.parallel import thread_map

PER_STRIP = 10
MOST_SHEETS = 150  # a page with more is slow to open, and nobody reads it
_WIDTH, _HEIGHT = 96, 72


def _thumbnail(path: str) -> Image.Image:
    image = Image.fromarray(read_image(path, max_side=_WIDTH - 2, max_pixels=None))
    image.thumbnail((_WIDTH - 2, _HEIGHT))
    return image


def strip(images: list[dict[str, Any]], file: Path) -> dict[str, Any]:
    """Write up to PER_STRIP images side by side, and describe the strip for the report."""
    sheet = Image.new("RGB", (PER_STRIP * _WIDTH, _HEIGHT), "white")
    for place, small in enumerate(thread_map(_thumbnail, [image["path"] for image in images])):
        corner = (place * _WIDTH + (_WIDTH - small.width) // 2, (_HEIGHT - small.height) // 2)
        sheet.paste(small, corner)
    sheet.save(encoded := io.BytesIO(), "JPEG", quality=70)
    file.write_bytes(encoded.getvalue())
    return {
        "jpeg": base64.b64encode(encoded.getvalue()).decode(),
        "images": [{"id": image["id"], "label": image["label"]} for image in images],
    }
