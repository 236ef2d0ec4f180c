"""Brings samples of more than 8 bits down to 8, by one scale for all images of a collection."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hscbench.datasets.images.limits import Range
from hscbench.errors import InputError

_STRAY_SHARE = 1000  # one value in so many, at each end, may be a hot or dead pixel
_OVERSHOOT = 0.05  # resampling leaves floats a little outside 0…1
_LEAST_USE = 1 / 8  # values that fill less of a customary range are stretched instead
_FEWEST_LEVELS = 8


@dataclass
class Samples:
    """An image as its file holds it, where that is not 8 bits to a sample."""

    values: np.ndarray  # H×W grey, or H×W×3
    alpha: np.ndarray | None = None  # uint8
    no_data: float | None = None
    white_is_zero: bool = False

    @property
    def kind(self) -> str:
        return "float" if self.values.dtype.kind == "f" else self.values.dtype.name

    @cached_property
    def known(self) -> np.ndarray:
        finite = np.isfinite(self.values)
        if self.no_data is None:
            return finite
        with np.errstate(over="ignore"):  # a float32 file may name a float64's least value
            return finite & (self.values != self.no_data)

    def extent(self) -> Range | None:
        """The least and greatest values, stray pixels aside. None if no value is known."""
        values = self.values[self.known]
        if not values.size:
            return None
        strays = values.size // _STRAY_SHARE
        low, high = np.partition(values, (strays, -1 - strays))[[strays, -1 - strays]]
        return (
            (float(low), float(high)) if low < high else (float(values.min()), float(values.max()))
        )


def choose_range(kind: str, extents: Mapping[str, Range]) -> Range:
    """The range for images of one kind of sample, from the extent of each, by name.

    It is the least customary range that holds them: 0…1 for floats, or that of a number of bits.
    """
    low, high = min(low for low, _ in extents.values()), max(high for _, high in extents.values())
    slack = _OVERSHOOT if kind == "float" else 0
    tops = [1, 255] if kind == "float" else [2**bits - 1 for bits in (8, 10, 12, 14, 16)]
    top = next((top for top in tops if -slack * top <= low and high <= (1 + slack) * top), None)
    if top and (high == low or high - low >= _LEAST_USE * top):
        low, high = 0, top
    spans = {name: most - least for name, (least, most) in extents.items() if most > least}
    if spans and 255 * statistics.median(spans.values()) < _FEWEST_LEVELS * (high - low):
        raise InputError(
            f"the {kind} images hold values from {low:g} to {high:g}, and on that scale most would "
            f"keep under {_FEWEST_LEVELS} levels; {max(spans, key=spans.__getitem__)} spans the "
            "most. Leave such images out with exclude=, or choose the scale with "
            "value_range=[LOW,HIGH]"
        )
    return low, high


def _is_flat(levels: np.ndarray, samples: Samples) -> bool:
    """Of one level; or of two that are next to each other, where the file has many."""
    steps = np.ptp(levels[samples.known])
    return steps == 0 or (
        steps == 1 and len(np.unique(samples.values[samples.known])) > _FEWEST_LEVELS
    )


def to_8_bits(samples: Samples, chosen: Range | None, notes: list[str]) -> np.ndarray:
    """Levels on the `chosen` range, or else on the image's own. Unknown values are black."""
    extent = samples.extent()
    low, high = chosen or choose_range(samples.kind, {"": extent or (0, 0)})
    notes.append(f"{samples.kind} values from {low:g} to {high:g} scaled to 8 bits")
    values = np.where(samples.known, samples.values, low).astype(np.float64).clip(low, high) - low
    if samples.kind == "float":
        levels = np.rint(values * (255 / ((high - low) or 1))).astype(np.uint8)
    else:
        levels = (values * 256 // (high - low + 1)).astype(np.uint8)
    if extent and extent[0] < extent[1] and _is_flat(levels, samples):
        raise InputError(
            f"its values, {extent[0]:g} to {extent[1]:g}, come out flat on the scale from {low:g} "
            f"to {high:g}; value_range=[LOW,HIGH] chooses another"
        )
    return 255 - levels if samples.white_is_zero else levels
