"""A collection's classes, as numbers."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True)
class Truth:
    names: list[str]  # empty when the collection has no labels
    codes: np.ndarray
    scored: np.ndarray | slice = field(
        default_factory=lambda: slice(None)
    )  # those held out, or all

    @classmethod
    def of(cls, labels: list[str], held_out: np.ndarray | None = None) -> Truth:
        names = list(dict.fromkeys(labels))
        code = {name: number for number, name in enumerate(names)}
        scored = (
            np.flatnonzero(held_out) if held_out is not None and held_out.any() else slice(None)
        )
        return cls(names if any(names) else [], np.array([code[each] for each in labels]), scored)

    def beside(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The classes and these labels, of the images that are scored."""
        return self.codes[self.scored], labels[self.scored]
