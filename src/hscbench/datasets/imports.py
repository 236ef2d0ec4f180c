"""Features and cluster labels that were made elsewhere."""

import re
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from hscbench.datasets.joining import match_ids, one_each
from hscbench.datasets.user_tables import UserTable, read_table
from hscbench.errors import InputError

_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def _numbers(table: UserTable) -> list[tuple[float, ...]]:
    if leaked := {"label", "labels", "class", "category"}.intersection(table.header):
        raise InputError(f"{table.path}: remove the column {min(leaked)}; features hold no labels")
    # pandas and R write their row numbers in a column without a name.
    columns = [i for i, name in enumerate(table.header) if name not in ("id", "", "unnamed: 0")]
    cells = [row[column] for row in table.rows.values() for column in columns]
    decimal_comma = not any("." in cell for cell in cells) and any(
        "," in cell and not _MAY_BE_THOUSANDS.fullmatch(cell) for cell in cells
    )

    def number(cell: str, line: int) -> float:
        try:
            return float((cell.replace(",", ".") if decimal_comma else cell).replace("−", "-"))
        except ValueError:
            raise InputError(
                f"{table.path}, line {line}: '{cell}' is not a plain number such as 1234.5"
            ) from None

    return [tuple(number(row[i], line) for i in columns) for line, row in table.rows.items()]


def read_features(path: Path, ids: list[str], needed: list[str]) -> np.ndarray:
    """From a table (id, then numbers), or from an .npz file with `ids` and `features`."""
    if path.suffix.lower() in (".npz", ".npy"):
        try:
            with np.load(path) as arrays:
                written, matrix = [str(each) for each in arrays["ids"]], arrays["features"]
            rows = [row.tobytes() for row in matrix.astype(float).reshape(len(written), -1)]
            if len(matrix) != len(written):
                raise ValueError
        except (KeyError, ValueError, TypeError, EOFError, BadZipFile):
            raise InputError(
                f"{path} must be an .npz file with the arrays 'ids' (text) and 'features' "
                "(a row of numbers for each id)"
            ) from None
    else:
        table = read_table(path, "id")
        written, rows = table.column("id"), [np.array(row).tobytes() for row in _numbers(table)]
    found = one_each(path, match_ids(path, written, ids), rows, needed, "feature vector")
    return np.stack([np.frombuffer(found[image]) for image in needed])


def _cluster_names(table: UserTable, column: str) -> list[str]:
    """Clusters are all named or all numbered: among numbers, a word means a missing value."""
    cells, numbers = table.column(column), {}
    for cell in set(cells):
        with suppress(ValueError):
            if float(cell).is_integer():
                numbers[cell] = f"{float(cell):020.0f}"
    for line, cell in zip(table.rows, cells, strict=True):
        if numbers and cell and cell not in numbers:
            raise InputError(f"{table.path}, line {line}: '{cell}' is not a cluster's number")
    return [numbers.get(cell, cell) for cell in cells]


def read_clusters(path: Path, ids: list[str], needed: list[str]) -> np.ndarray:
    """A row of cluster numbers for each run: the column `cluster`, or `seed_0`, `seed_1`, …"""
    table = read_table(path, "id")
    others = [name for name in table.header if name not in ("id", "")]
    runs = [name for name in others if name == "cluster" or re.fullmatch(r"seed ?\d+", name)]
    if not runs and len(others) != 1:
        raise InputError(f"{path} needs a column called cluster, or seed_0, seed_1 and so on")
    images, numbered = match_ids(path, table.column("id"), ids), []
    for name in runs or others:
        found = one_each(path, images, _cluster_names(table, name), needed, "cluster")
        numbered.append(np.unique([found[image] for image in needed], return_inverse=True)[1])
    return np.array(numbered)
