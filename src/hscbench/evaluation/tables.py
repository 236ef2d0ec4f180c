"""The workflow's own CSV files as data frames."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from hscbench.support.storage import read_csv


def read_frame(path: Path, text: Collection[str]) -> pd.DataFrame:
    """The `text` columns hold names, which may look like numbers; in the others n/a is NaN."""
    columns = read_csv(path).items()
    return pd.DataFrame({n: c if n in text else pd.to_numeric(c, "coerce") for n, c in columns})


def text_columns(frame: pd.DataFrame) -> list[str]:
    return list(frame.select_dtypes(exclude="number"))
