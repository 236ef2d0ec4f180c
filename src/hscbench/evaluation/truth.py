"""A collection's classes, as numbers."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Truth:
    names: list[str]  # empty when the collection has no labels
    codes: np.ndarray

    @classmethod
    def of(cls, labels: list[str]) -> Truth:
        names = list(dict.fromkeys(labels))
        code = {name: number for number, name in enumerate(names)}
        return cls(names if any(names) else [], np.array([code[label] for label in labels]))
