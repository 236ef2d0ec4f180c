"""A finished run, read back."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.errors import InputError, some
from hscbench.evaluation.conditions import TEXT
from hscbench.evaluation.tables import read_frame
from hscbench.planning.paths import Folder
from hscbench.support.storage import UNDEFINED, read_csv, recall, whole_files

_NAMES = {*TEXT, "id", "label", "class", "collection"}  # these may look like numbers


def _frame(file: Path) -> pd.DataFrame:
    columns = {name: pd.Series(cells) for name, cells in read_csv(file).items()}
    words = {
        n
        for n, c in columns.items()
        if (pd.to_numeric(c, "coerce").isna() != (c == UNDEFINED)).any()
    }
    return read_frame(file, _NAMES | words)


@dataclass(frozen=True, repr=False)
class FinishedRun:
    """A summary has no images, features, clusters or provenance of its own."""

    folder: Folder
    scores: pd.DataFrame
    tables: dict[str, pd.DataFrame]
    images: pd.DataFrame | None
    provenance: dict[str, Any] | None

    def _existing(self, file: Path, others: str) -> Path:
        if not file.is_file():
            there = sorted(
                each.relative_to(self.folder.root) for each in whole_files(self.folder.root, others)
            )
            raise InputError(f"There is no {file}; the run has {some(there, 20) or 'none'}.")
        return file

    def features(self, name: str) -> np.ndarray:
        """A row for each of `images`."""
        return np.load(self._existing(self.folder.feature(name), "features/*.npy"))

    def clusters(self, feature: str, algorithm: str) -> pd.DataFrame:
        """`id`, and a column for each seed."""
        file = self.folder.clusters(Pair(feature, algorithm))
        return _frame(self._existing(file, "clusters/*/*.csv"))

    def __repr__(self) -> str:
        return f"<The run in {self.folder.root}, with the tables {', '.join(self.tables)}>"


def load_results(folder: str | os.PathLike[str]) -> FinishedRun:
    """A run's `scores`, `tables` by name, `images` and `provenance`; and on request its
    `features(name)` and `clusters(feature, algorithm)`.

    Parameters
    ----------
    folder : path
        Such as results/photos, or results/summary.

    Examples
    --------
    >>> from hscbench.planning.paths import REFERENCE
    >>> load_results(REFERENCE).clusters("ehd", "hsc").shape
    (1000, 2)
    """
    root = Path(folder).expanduser().resolve()
    run = Folder(root.name, str(root.parent))
    if not (run.scores.is_file() and run.scores.stat().st_size):
        inside = [each.parent.name for each in sorted(root.glob(f"*/{run.scores.name}"))]
        raise InputError(
            f"{folder} holds no finished run"
            + f", but these in it do: {some(inside)}" * bool(inside)
            + "."
        )
    files = (file for file in sorted(root.glob("tables/*.csv")) if "." not in file.stem)
    tables = {file.stem: _frame(file) for file in files if file.stat().st_size}
    images = _frame(run.images) if run.images.is_file() else None
    return FinishedRun(run, _frame(run.scores), tables, images, recall(run.provenance, dict))
