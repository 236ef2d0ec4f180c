"""The threads, memory and time to ask a scheduler for. Each attempt doubles the last two."""

import math
from dataclasses import dataclass
from pathlib import Path

from hscbench.support.memory import matrix_bytes

_PYTHON_MB = 600
_LEAST_MINUTES = 4  # starting on a slow file system, and compiling the kernels


@dataclass(frozen=True)
class Cost:
    """Several times what runs of 1,000 to 100,000 images were seen to take."""

    images: int = 0
    seconds_per_image: float = 0.005
    seconds_per_million_pairs: float = 0
    matrices: float = 0  # n×n
    extra_mb: float = 0
    threads: int = 1

    def memory_mb(self, attempt: int) -> int:
        matrices_mb = matrix_bytes(self.images, self.matrices) / 1e6
        return math.ceil(_PYTHON_MB + self.extra_mb + self.images / 200 + matrices_mb) * 2 ** (
            attempt - 1
        )

    def minutes(self, attempt: int) -> int:
        per_image = self.seconds_per_image + self.images / 1e6 * self.seconds_per_million_pairs
        return (_LEAST_MINUTES + math.ceil(self.images * per_image / 60)) * 2 ** (attempt - 1)


def largest_mb(files: list[Path]) -> float:
    """Of those that exist by now. Snakemake asks again when a job's inputs are all there."""
    return max((file.stat().st_size / 1e6 for file in files if file.exists()), default=0)
