"""A collection's classes, as numbers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hscbench.storage import read_csv


@dataclass(frozen=True)
class Truth:
    names: list[str]  # empty when the collection has no labels
    codes: np.ndarray

    @classmethod
    def read(cls, images: Path) -> "Truth":
        labels = read_csv(images)["label"]
        names = list(dict.fromkeys(labels))
        code = {name: number for number, name in enumerate(names)}
        return cls(names if any(names) else [], np.array([code[label] for label in labels]))
