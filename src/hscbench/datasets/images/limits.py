"""The settings that decide an image's pixels. Planning reads them, so nothing heavy is imported."""

from dataclasses import dataclass, field

MAX_SIDE = 512
MAX_PIXELS = 200_000_000
MAX_FILES = 2_000_000  # in one collection

type Range = tuple[float, float]  # the values that become black and white


@dataclass(frozen=True)
class ReadOptions:
    max_side: int = MAX_SIDE
    max_pixels: int | None = MAX_PIXELS
    # By type of sample, such as uint16. An image of another type is scaled by its own values.
    ranges: dict[str, Range] = field(default_factory=dict)
