"""The settings that take their values from the images: k, the repeats, and what fits in memory."""

import math
from dataclasses import dataclass
from typing import Any, Self

from hscbench.clustering.method import EXTERNAL, Count, Method, Repeats
from hscbench.clustering.registry import ALGORITHMS
from hscbench.datasets.info import DatasetInfo
from hscbench.errors import InputError
from hscbench.support.memory import GB, Memory

SMALL = 2_500  # images, up to which a method takes seconds
# Up to this many images: seeds, subsamples.
_REPEATS = ((SMALL, 10, 10), (20_000, 3, 5), (math.inf, 1, 0))


def _number(count: Count, info: DatasetInfo) -> int:
    return 0 if count == "auto" else info.classes if count == "classes" else count


def too_large(name: str, memory: Memory, images: int, max_memory_gb: float) -> str:
    """Why an algorithm does not fit in memory, if it does not."""
    if (gb := memory.bytes(images) / GB) <= max_memory_gb:
        return ""
    return f"{name} needs {gb:.3g} GB for {images:,} images, past max_memory_gb={max_memory_gb:g}"


@dataclass(frozen=True)
class Experiment:
    clusters: list[Count]
    seed: int
    seeds: int | None
    subsamples: int | None
    max_memory_gb: float

    @classmethod
    def of(cls, settings: Any, collection: Any) -> Self:
        keys = {"seed", "seeds", "subsamples", "max_memory_gb"}
        return cls(collection.clusters or [], **settings.model_dump(include=keys))

    def main_count(self, info: DatasetInfo) -> int:
        """The k of all that is not swept, or 0 if there is none and it must be chosen."""
        counts = [_number(each, info) for each in self.clusters] or [info.classes]
        return counts[0] if len(counts) == 1 else info.classes or max(counts)

    def count(self, method: Method, info: DatasetInfo) -> int:
        """The k that a method is given, or 0."""
        if method.takes_k == "never" and method.pair.feature != EXTERNAL:
            return 0
        return self.main_count(info) if method.k is None else _number(method.k, info)

    def repeats(self, info: DatasetInfo) -> Repeats:
        _, seeds, subsamples = next(
            row for row in _REPEATS if info.images - info.held_out <= row[0]
        )
        subsamples = subsamples if self.subsamples is None else self.subsamples
        return Repeats(self.main_count(info), self.seed, self.seeds or seeds, subsamples)

    def require_clusters(self, info: DatasetInfo) -> None:
        if "classes" in self.clusters and not info.classes:
            raise InputError("clusters=classes needs labels, and the images have none")
        fitted = info.images - info.held_out
        if (most := max((_number(k, info) for k in self.clusters), default=0)) > fitted:
            raise InputError(f"clusters={most:,} is more than the {fitted:,} images")

    def require_memory(self, memory: dict[str, Memory], info: DatasetInfo) -> None:
        reasons = (too_large(*each, info.images, self.max_memory_gb) for each in memory.items())
        if found := "; ".join(filter(None, reasons)):
            fitting = (n for n, each in ALGORITHMS.items() if not each.matrices and not each.extra)
            raise InputError(f"{found}. These need no n×n matrix: {', '.join(fitting)}")
