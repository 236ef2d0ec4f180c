"""The memory and time to ask a scheduler for. Each attempt asks for twice the last."""

import math
from dataclasses import dataclass

from hscbench.memory import matrix_bytes

SMALL = 2_500  # images, up to which a job takes seconds
_PYTHON_MB, _LEAST_MINUTES = 600, 10


@dataclass(frozen=True)
class Cost:
    """Generous bounds, several times what a run of 100,000 images was seen to take."""

    copies: float = 3  # of its input files, held in memory
    matrices: float = 0  # n×n
    seconds_per_image: float = 0.005
    seconds_per_million_pairs: float = 0
    extra_mb: int = 0

    def memory_mb(self, images: int, input_mb: float, attempt: int) -> int:
        matrices_mb = matrix_bytes(images, self.matrices) / 1e6
        needed = _PYTHON_MB + self.extra_mb + images / 200 + self.copies * input_mb + matrices_mb
        return math.ceil(needed) * 2 ** (attempt - 1)

    def minutes(self, images: int, attempt: int) -> int:
        seconds = images * self.seconds_per_image + images**2 / 1e6 * self.seconds_per_million_pairs
        return (_LEAST_MINUTES + math.ceil(seconds / 60)) * 2 ** (attempt - 1)
