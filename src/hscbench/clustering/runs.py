"""What one algorithm returned on one feature, and how that is stored."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hscbench.storage import read_csv, write_csv

SUBSAMPLE_SHARE = 0.8


def _empty() -> np.ndarray:
    return np.empty((0, 0), int)


def read_labels(file: Path) -> np.ndarray:
    """A row of cluster numbers for each seed."""
    _, *columns = read_csv(file).values()
    return np.array(columns, int)


@dataclass
class Run:
    seeds: list[int]
    labels: np.ndarray  # a row for each seed
    seconds: list[float]
    subsample_rows: np.ndarray = field(default_factory=_empty)  # the images of each subsample
    subsample_labels: np.ndarray = field(default_factory=_empty)
    subsample_seconds: list[float] = field(default_factory=list)
    details: list[dict[str, Any]] = field(default_factory=list)  # for each seed: σ, groups, CPU

    def save(self, ids: list[str], labels_file: Path, record_file: Path) -> None:
        columns = {f"seed_{seed}": row for seed, row in zip(self.seeds, self.labels, strict=True)}
        write_csv(labels_file, {"id": ids, **{name: row.tolist() for name, row in columns.items()}})
        lists = {name: value for name, value in vars(self).items() if isinstance(value, list)}
        np.savez(
            record_file,
            lists=json.dumps(lists),
            subsample_rows=self.subsample_rows,
            subsample_labels=self.subsample_labels,
        )

    @classmethod
    def load(cls, labels_file: Path, record_file: Path) -> "Run":
        with np.load(record_file) as record:
            arrays = dict(record)
        lists = json.loads(str(arrays.pop("lists")))
        return cls(labels=read_labels(labels_file), **arrays, **lists)


Runs = dict[tuple[str, str], Run]  # by feature and algorithm


def load_runs(labels: list[Path], records: list[Path]) -> Runs:
    """Runs from files named `<feature>/<algorithm>.*`."""
    pairs = zip(labels, records, strict=True)
    return {(file.parent.name, file.stem): Run.load(file, record) for file, record in pairs}
