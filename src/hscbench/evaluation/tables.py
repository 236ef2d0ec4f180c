"""The workflow's own CSV files as data frames."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, cast

import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.support.storage import read_csv


def read_frame(path: Path, text: Collection[str]) -> pd.DataFrame:
    """The `text` columns hold names, which may look like numbers; in the others n/a is NaN."""
    columns = read_csv(path).items()
    return pd.DataFrame({n: c if n in text else pd.to_numeric(c, "coerce") for n, c in columns})


def text_columns(frame: pd.DataFrame) -> list[str]:
    return list(frame.select_dtypes(exclude="number").columns)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of a frame whose columns have names."""
    return cast(list[dict[str, Any]], frame.to_dict("records"))


def grouped(frame: pd.DataFrame, column: str) -> dict[str, pd.DataFrame]:
    """The rows of each name in a column, in the names' order of appearance."""
    return {str(name): rows for name, rows in frame.groupby(column, sort=False)}


def by_pair(frame: pd.DataFrame) -> dict[Pair, dict[str, Any]]:
    """The rows of a frame that has one for each method."""
    return {Pair(row["feature"], row["algorithm"]): row for row in records(frame)}
