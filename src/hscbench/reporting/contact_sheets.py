"""Strips of thumbnails."""

import io
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.opening import open_image
from hscbench.support.parallel import thread_map
from hscbench.support.storage import write_bytes

PER_STRIP = 10
MOST_SHEETS = 150  # a page with more is slow to open, and nobody reads it
_WIDTH, _HEIGHT = 96, 72


@dataclass
class Sheets:
    options: ReadOptions
    folder: Path

    def _thumbnail(self, file: File) -> Image.Image:
        image = Image.fromarray(open_image(file, replace(self.options, max_side=_WIDTH - 2))[0])
        image.thumbnail((_WIDTH - 2, _HEIGHT))
        return image

    def strip(self, images: list[File], name: str) -> bytes:
        """Save up to PER_STRIP images side by side, as a JPEG, and return it."""
        sheet = Image.new("RGB", (PER_STRIP * _WIDTH, _HEIGHT), "white")
        for place, small in enumerate(thread_map(self._thumbnail, images)):
            corner = (place * _WIDTH + (_WIDTH - small.width) // 2, (_HEIGHT - small.height) // 2)
            sheet.paste(small, corner)
        sheet.save(encoded := io.BytesIO(), "JPEG", quality=70)
        write_bytes(self.folder / f"{name}.jpg", encoded.getvalue())
        return encoded.getvalue()
