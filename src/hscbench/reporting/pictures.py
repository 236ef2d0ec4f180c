"""A figure as the page shows it: a small PNG, and another for phones if the figure is wide."""

import io
import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from PIL import Image

LEGENDS = "Legends"  # a note in a narrow PNG: the first and last row of each legend, as JSON
_DOTS = 2  # of the PNG, to one pixel of the page
_COLOURS = 128


def narrow_file(picture: Path) -> Path:
    """Only a wide figure has one."""
    return picture.with_suffix(".narrow.png")


@dataclass
class Png:
    content: bytes
    width: int
    height: int

    @classmethod
    def of(cls, image: Image.Image) -> Png:
        """With a palette, a plot takes a third of the bytes."""
        few = image.convert("RGB").quantize(_COLOURS, Image.Quantize.FASTOCTREE)
        # The palette holds means, which would leave the paper faintly grey.
        palette = few.getpalette() or []
        few.putpalette([255 if value > 250 else value for value in palette])
        few.save(content := io.BytesIO(), "PNG")
        return cls(content.getvalue(), image.width // _DOTS, image.height // _DOTS)


@dataclass
class Band:
    """Panels, and the legend that the page keeps in view above them."""

    legend: Png | None
    panels: Png


def _bands(image: Image.Image) -> list[Band]:
    def rows(first: int, last: int) -> Png:
        return Png.of(image.crop((0, first, image.width, last)))

    legends = json.loads(image.info[LEGENDS])
    spans = pairwise([*legends, [image.height]])
    bands = [Band(rows(top, foot), rows(foot, end)) for (top, foot), (end, *_) in spans]
    return bands or [Band(None, Png.of(image))]


@dataclass
class Picture:
    whole: Png
    narrow: list[Band]  # empty if the whole suits a phone

    @classmethod
    def read(cls, file: Path) -> Picture:
        with Image.open(file) as image:
            whole = Png.of(image)
        if not narrow_file(file).exists():
            return cls(whole, [])
        with Image.open(narrow_file(file)) as image:
            return cls(whole, _bands(image))
