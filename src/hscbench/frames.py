"""The workflow's own CSV files as data frames."""

from pathlib import Path

import pandas as pd

from hscbench.storage import UNDEFINED, read_csv

# These columns hold names, which may look like numbers or like missing values.
_TEXT = {"id", "label", "class", "feature", "algorithm", "keywords", "collection"}
_TEXT |= {
    "claim",
    "verdict",
    "evidence",
    "reading",
    "choice",
    "linkage",
    "rule",
    "shape",
    "groups",
    "hardware",
}


def read_frame(path: Path) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: cells
            if name in _TEXT
            else pd.to_numeric([cell if cell != UNDEFINED else "nan" for cell in cells], "coerce")
            for name, cells in read_csv(path).items()
        }
    )
