"""What one algorithm returned on one feature, and how that is stored."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hscbench.clustering.method import Pair
from hscbench.support.storage import write_csv


def _empty() -> np.ndarray:
    return np.empty((0, 0), int)


@dataclass
class Run:
    seeds: list[int]
    labels: np.ndarray  # a row for each seed
    seconds: list[float]
    subsample_rows: np.ndarray = field(default_factory=_empty)  # the images of each subsample
    subsample_labels: np.ndarray = field(default_factory=_empty)
    details: list[dict[str, Any]] = field(default_factory=list)  # for each seed: σ, groups, CPU
    turns: list[float] = field(default_factory=list)  # its seconds when timed beside others

    @property
    def halves(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return list(zip(self.subsample_rows, self.subsample_labels, strict=True))

    def write_labels(self, file: Path, ids: list[str]) -> None:
        columns = {f"seed_{seed}": row for seed, row in zip(self.seeds, self.labels, strict=True)}
        write_csv(file, {"id": ids, **{name: row.tolist() for name, row in columns.items()}})


type Runs = dict[Pair, Run]
